"""What `fix` writes, and that it touches nothing else."""

import codecs
from textwrap import dedent

import pytest

from tests.fixing.support import fixed, needs_python_38

pytestmark = needs_python_38

MODERN = [
    ("x.cuda(0, async=True)\n", "x.cuda(0, non_blocking=True)\n"),
    ("def f(x, async):\n    x.cuda(async = async)\n", "def f(x, async_):\n    x.cuda(non_blocking = async_)\n"),
    ("class A:\n def cuda(self, async): f(async)\n", "class A:\n def cuda(self, non_blocking): f(non_blocking)\n"),
    ("it = iter(loader)\nx = (it).next()[0]\n", "it = iter(loader)\nx = next((it))[0]\n"),
    ("import numpy as np\nx.astype(np.int), np.Inf\n", "import numpy as np\nx.astype(int), np.inf\n"),
    ("y = x.t().eq(z).view(-1).float().sum()\n", "y = x.t().eq(z).reshape(-1).float().sum()\n"),
    ("from collections import Iterable  # ABC\n", "from collections.abc import Iterable  # ABC\n"),
    (
        "if x:\n\tfrom collections import deque, Sized as S\n",
        "if x:\n\tfrom collections.abc import Sized as S\n\tfrom collections import deque\n",
    ),
    (
        "from collections import (\n    Sized,\n    deque,  # queue\n    Set,  # ABC\n)\n",
        "from collections.abc import Sized, Set\nfrom collections import (\n    deque,  # queue\n    # ABC\n)\n",
    ),
    (
        "x = 1; from collections import Sized, deque, \\\n    Set; y = 2\n",
        "x = 1; from collections.abc import Sized, Set; from collections import deque; y = 2\n",
    ),
    ("from torch._six import (  # six\n inf as i)\n", "from math import (  # six\n inf as i)\n"),
    ("import collections\ncollections.Sized\n", "import collections\nimport collections.abc\ncollections.abc.Sized\n"),
    ("from collections import *\nSized\n", "from collections import *\nfrom collections.abc import Sized\nSized\n"),
    ("from torchvision.transforms import Scale\n", "from torchvision.transforms import Resize as Scale\n"),
    ("from torch._six import container_abcs\n", "from collections import abc as container_abcs\n"),
    (
        "import torch.optim.lr_scheduler as lrs\nlrs.StepLR(o, 1)\n",
        "from torchcompat import lr_scheduler as lrs\nlrs.StepLR(o, 1)\n",
    ),
    (
        "import torch\ntorch.optim.lr_scheduler.StepLR(o, 1)\n",
        "import torch\nfrom torchcompat.lr_scheduler import StepLR\nStepLR(o, 1)\n",
    ),
]

MARKED = [
    ("o.zero_grad()", "old(o).zero_grad()"),
    ("(a or b).zero_grad()", "(old(a or b)).zero_grad()"),
    ("r = x.long() / (w + 1)", "r = old.truediv(x.long(), (w + 1))"),
    ("r = (x.long()  # flat\n     / w)", "r = (old.truediv(x.long(),  # flat\n     w))"),
    ("r = (x.long() /\n     w)", "r = (old.truediv(x.long(),\n     w))"),
    ("r = (1 - x.eq(0))*(1-y.eq(0))", "r = (old.sub(1, x.eq(0)))*(old.sub(1, y.eq(0)))"),
    ("i = x.long()\ni /= 2", "i = x.long()\ni = old.itruediv(i, 2)"),
    ("def f(x):\n    return~x.byte()", "def f(x):\n    return old.invert(x.byte())"),
    ("s = f'{x.long() / 2}'", "s = f'{old.truediv(x.long(), 2)}'"),
    ("v.data.resize_(3)", 'old.syntax("data.resize_", v).data.resize_(3)'),
    ("from torch import symeig\nsymeig(a)", "old(symeig)(a)"),
    ("import numpy as np\ndef f(int):\n    return np.int", "def f(int):\n    return np.int"),
    ("from torch.optim import lr_scheduler as s\ngetattr(s, name)(o)", "getattr(old(s), name)(o)"),
    ("from torch.optim import lr_scheduler as s\ns.__dict__[name](o)", "old(s).__dict__[name](o)"),
    ("import torch\nbuild(name, torch.optim.lr_scheduler)", "build(name, old(torch.optim.lr_scheduler))"),
]


@pytest.mark.parametrize(("before", "after"), MODERN)
def test_modern_code_where_that_is_exact(tmp_path, before, after):
    assert fixed(tmp_path, before) == after


@pytest.mark.parametrize("line", ["loss.backward()", "loss = torch.nn.L1Loss()(x, y)"])
def test_a_loss_that_is_surely_one_number_gets_item(tmp_path, line):
    before = f"import torch\n{line}\nt += loss.data[0]  # sum\n"
    assert fixed(tmp_path, before, "0.3") == before.replace("data[0]", "item()")


def test_an_argument_is_added_after_the_last_one(tmp_path):
    before = "import torch.nn as nn\nnn.Upsample(\n    scale_factor=2,\n    mode=('bilinear'),  # smooth\n)\n"
    assert fixed(tmp_path, before, "0.3") == before.replace("r'),", "r'), align_corners=True,")


@pytest.mark.parametrize(("before", "after"), MARKED)
def test_other_places_go_through_old(tmp_path, before, after):
    text = fixed(tmp_path, before + "\n")
    assert text.endswith(f"\n\n{after}\n") and "from torchcompat.old import Old\n\nold = Old(" in text


def test_old_comes_after_the_preamble_and_before_an_import_that_needs_it(tmp_path):
    top = '#!/usr/bin/env python\n"""Data."""\nfrom __future__ import division\nimport os\n'
    lines = 'from torchcompat.old import Old\n\nold = Old("torch-six")\n\n'
    assert fixed(tmp_path, top + "from torch._six import PY3\n") == top + lines + "from torch._six import PY3\n"


def test_a_later_fix_extends_old_and_moves_it_up_if_need_be(tmp_path):
    first = fixed(tmp_path, "import os\no.zero_grad()\n")
    assert 'old = Old("numpy-functions", "zero-grad")\n' in fixed(tmp_path, first + "import numpy\nnumpy.asscalar\n")
    moved = fixed(tmp_path, "from torch._six import PY3\n" + first)
    assert moved.count("Old(") == 1 and moved.index('Old("torch-six", "zero-grad")') < moved.index("import PY3")


def test_a_version_test_is_told_the_version_and_a_later_fix_keeps_it(tmp_path):
    first = fixed(tmp_path, "import torch\nassert torch.__version__ < '2'\n", "1.2")
    assert first.endswith("""Old("version-tests", written_for="1.2")\n\nassert old(torch).__version__ < '2'\n""")
    assert 'Old("version-tests", "zero-grad", written_for="1.2")' in fixed(tmp_path, first + "o.zero_grad()\n")


def test_a_method_of_old_is_not_taken_for_a_tensors(tmp_path):
    assert "old(old)" not in fixed(tmp_path, "import torch\nx = (torch.arange(3) * 2 - 1) / 4\n", "0.4")


def test_an_old_that_was_written_by_hand_is_used(tmp_path):
    head = 'from torchcompat.old import Old\nlegacy = Old("zero-grad")\n'
    assert fixed(tmp_path, head + "o.zero_grad()\n") == head + "legacy(o).zero_grad()\n"


@pytest.mark.parametrize("line", ["old = 1", "from utility import *"])
def test_old_takes_another_name_where_it_could_be_overwritten(tmp_path, line):
    assert fixed(tmp_path, f"{line}\no.zero_grad()\n").endswith("\n_old(o).zero_grad()\n")


@pytest.mark.parametrize(
    "code",
    [
        "o.zero_grad()  # torchcompat: ignore[zero-grad]\n",
        "print(f'{x.long() / 2 = }')\n",
        "import numba\n@numba.njit\ndef f(x):\n    return x.long() / 2\n",
        "x.long()[draw()] /= 2\n",
        "flag = args.async\n",
    ],
)
def test_what_cannot_be_edited_safely_is_left_and_listed(tmp_path, capsys, code):
    assert fixed(tmp_path, code) == code
    assert ("Needs a manual fix" in capsys.readouterr().out) == ("ignore" not in code)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("cookie", "word"),
    [
        (b"# coding: gbk " + "训练".encode("gbk"), "训练".encode("gbk")),
        (b"# -*- coding: shift_jis -*-", "表示".encode("shift_jis")),
        (b"# coding: cp932", b"\xfa\x5b"),  # decoding and encoding again would give another spelling
        (b"# coding: latin-1", b"caf\xe9\x85"),
        (codecs.BOM_UTF8 + b"# BOM", "训练🙂\u2028".encode()),
    ],
)
def test_every_other_byte_survives(tmp_path, cookie, word, newline):
    def file(header, size, optimizer):
        body = f"""
            import numpy as np
            {header}FEED
            if True:   \t
            \tx = 'WORD', {size}(3); {optimizer}.zero_grad()  # WORD"""
        text = dedent(body).replace("|", "\n").replace("FEED", "\x0c")
        return cookie + text.replace("\n", newline).encode().replace(b"WORD", word)

    header = 'from torchcompat.old import Old||old = Old("zero-grad")|'
    assert fixed(tmp_path, file("", "np.int", "o")) == file(header, "int", "old(o)")


def test_a_byte_order_mark_stays_first(tmp_path):
    assert fixed(tmp_path, codecs.BOM_UTF8 + b"o.zero_grad()").startswith(codecs.BOM_UTF8 + b"from torchcompat.old")
