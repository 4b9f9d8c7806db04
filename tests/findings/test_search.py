"""What is a finding, and what must not be."""

import ast
import os
from pathlib import Path

import pytest

from tests.cases import FOLDER
from tests.findings.samples import SAMPLES
from tests.findings.support import EVERY_ID, found
from torchcompat.catalog import BREAKS, PYTHON2
from torchcompat.findings.exposure import exposure
from torchcompat.findings.search import Search
from torchcompat.source.reading import read

LIKELY = [
    ("integer-division", "_, index = x.topk(3)\nrow = index / width"),
    ("integer-division", "row = torch.argmax(x).div(4)"),
    ("integer-division", "class A:\n def f(self): self.n = x.long()\n def g(self): self.n /= 2"),
    ("integer-promotion", "size = torch.LongTensor([3]) * 0.5"),
    ("mask-arithmetic", "both = x.gt(0) + y.float().gt(0)"),
    ("mask-subtraction", "def f(x: torch.Tensor):\n return 1 - (x == 0)"),
    ("byte-invert", "keep = ~x.byte()"),
    ("byte-mask", "x.masked_fill_(1 - y.eq(0), 0)"),
    ("full-dtype", "label = torch.full((n,), 1)"),
    ("scalar-index", "total += loss.data[0]"),
    ("data-resize", "image.data.resize_(3).copy_(x)"),
    ("view-strides", "hits = ranked.t().eq(y)\nhits[:k].view(-1)"),
    ("row-edit", "def forward(x):\n for row in x.sigmoid():\n  row *= 2"),
    ("packed-sequence-fields", "data, sizes = nn.utils.rnn.pack_padded_sequence(x, n)"),
    ("grid-corners", "from torch.nn.functional import grid_sample as warp\nwarp(x, grid)"),
    ("grid-corners", "from torch.nn.functional import *\ngrid_sample(x, grid)"),
    ("grid-corners", "warp = F.grid_sample\nwarp(x, grid)"),
    ("scheduler-numbering", "from torch.optim import lr_scheduler\ngetattr(lr_scheduler, name)(optimizer)"),
    ("batchnorm-init", "torch.nn.modules.batchnorm.BatchNorm2d(3)"),
    ("shuffle-order", "torch.utils.data.DataLoader(data, shuffle=args.shuffle)"),
    ("sampler-init", "class S(torch.utils.data.sampler.Sampler):\n def __init__(self, d): super().__init__(d)"),
    ("bce-shapes", "loss = nn.BCELoss()\nloss(torch.rand(4, 1), torch.ones(4))"),
    ("class-targets", "F.cross_entropy(x, y.int())"),
    ("array-plus-tensor", "totals = np.zeros(3)\ntotals += x.float()"),
    ("async-keyword", "x.cuda(0, async=True)"),
    ("scipy-misc", "import scipy.misc\ntry:\n scipy.misc.imread(p)\nexcept:\n pass"),
    ("numpy-float-count", "np.linspace(0, 1, np.round(n) + 1)"),
    ("random-sample-set", "random.sample(table.keys(), 2)"),
    ("local-rank", "parser.add_argument('--local_rank', type=int)"),
    ("split-inplace", "def forward(x):\n a, b = x.chunk(2)\n a.sigmoid_()"),
    ("expanded-write", "rows = row.expand(4, 3)\nrows += noise"),
    ("parameter-view-inplace", "layer.bias[:4].fill_(1)"),
    ("step-before-backward", "d.backward(retain_graph=True)\noptimizer.step()\ng.backward()"),
    ("volatile", "torch.autograd.Variable(x, volatile=True)"),
    ("version-as-float", "import torchvision\nfloat(torchvision.__version__[:3]) < 0.7"),
    ("dotted-module-name", "self.add_module('norm.%d' % i, layer)"),
    ("ffi-extensions", "from torch.utils.ffi import _wrap_function"),
]

INNOCENT = [
    "mean = total / count\nrest = 1 - share\nboth = a + b\nflipped = ~bits\ncell = offset // 2",
    "_, index = x.topk(3)\nshare = index.float() / width\nhalf = x.size(0) / 2",
    "mask = (x.float() > 0).float()\nkeep = 1 - mask",
    "if nearest:\n mask = y.float() < 0.5\nelse:\n mask = 1.0 - mask",
    "mask = x.eq(0)\ndef f(mask):\n return 1 - mask",
    "counts = np.zeros(3).argmax(0) / 2",
    "x.masked_fill(y.eq(0), 0)\nx.view(-1)\nx.t().contiguous().view(-1)\nweights.data[0]",
    "F.grid_sample(x, grid, align_corners=False)\nF.grid_sample(x, grid, **options)",
    "F.interpolate(x, scale_factor=2)\nF.dropout(x, 0.5, self.training)\ntorch.full((n,), 1, dtype=torch.long)",
    "isinstance(layer, (nn.BatchNorm1d, nn.BatchNorm2d))\ndef f(layer: nn.BatchNorm2d): pass",
    "from torch.utils.serialization import config\nfirst = losses.data[0]",
    "either = (x.eq(0) + y.eq(0)).gt(0)\nany_of = x.eq(0) + y.eq(0) + z.eq(0)\nany_of = any_of > 0",
    "def f(np):\n return np.int",
    "from . import collections\ncollections.Iterable",
    "try:\n from torch._six import inf\nexcept ImportError:\n from math import inf",
    "if hasattr(torch, 'rfft'):\n torch.rfft(x, 1)",
    "import torch.fft\ntorch.fft.fft(x)\nfrom torch.utils.data._utils.collate import default_collate",
    "model.load_state_dict(torch.load(path))\ntorch.load(path, weights_only=True)\nnp.load(path)",
    "class Net(nn.Module):\n def forward(self, x): return torch.max(x, y).clamp(0, 1)",
    "class F2(torch.autograd.Function):\n @staticmethod\n def forward(ctx, x): return x",
    "prefetcher.next()\nimport xml.etree.ElementTree as tree\ntree.tostring(root)",
    "np.int  # torchcompat: ignore[numpy-aliases]\nnp.Inf  # noqa # torchcompat: ignore",
]

MATRICES = "a, b = torch.rand(2, 3), torch.rand(2, 3)\nv = torch.arange(3)\n"
AMBIGUOUS = [
    "if a: pass",
    "while a > b: break",
    "c = 1 if v else 0",
    "c = a and b",
    "c = a or None",
    "c = not a",
    "assert a == b",
    "c = 0 < a < 1",
    "c = a in [b]",
    "bool(v)",
    "max(a, b)",
    "min(a)",
    "sorted([a, b])",
    "any(a)",
    "if a[0]: pass",
    "nn.MSELoss(a, b)",
    "nn.CrossEntropyLoss(a, v)",
]
UNAMBIGUOUS = [
    "if a.sum() > 0: pass",
    "if (a == b).all(): pass",
    "if a is not None: pass",
    "if v[0]: pass",
    "c = None or a",
    "c = a in [a]",
    "max(v)",
    "sorted(v)",
    "any(v)",
    "max([a, b], key=len)",
    "if torch.ones(1): pass",
    "nn.CrossEntropyLoss(v.float())",
    "nn.MSELoss()(a, b)",
]


@pytest.mark.parametrize(("name", "shim"), SAMPLES.items())
def test_finds_the_break_in_each_sample(name, shim):
    findings = Search(read(FOLDER / shim / f"{name}.py"), EVERY_ID).findings()
    assert shim in [finding.record.id for finding in findings]


@pytest.mark.parametrize(("shim", "code"), LIKELY)
def test_finds_what_the_source_makes_likely(shim, code):
    assert shim in found(code)


@pytest.mark.parametrize("code", INNOCENT)
def test_does_not_cry_wolf(code):
    assert found(code) == []


@pytest.mark.parametrize(
    ("shim", "line", "error"),
    [
        ("scalar-index", "first = loss.data[0]", "IndexError"),
        ("scalar-index", "first = loss.data[0]", "Exception"),
        ("numpy-aliases", "kind = np.int", "AttributeError"),
        ("numpy-aliases", "kind = np.int", ""),
        ("linspace-steps", "torch.linspace(0, 1)", "TypeError"),
    ],
)
def test_an_error_that_is_caught_counts_only_in_code_that_is_older_than_it(shim, line, error):
    code = f"try:\n {line}\nexcept {error}:\n "
    assert found(code + "pass", None) == [] and found(code + "pass", "0.3") == [shim]
    assert found(code + "raise", None) == [shim] == found(f"try:\n {line}\nexcept OSError:\n pass", None)


def test_an_import_is_not_guarded_by_a_handler_that_only_raises():
    assert found("try:\n import imp\nexcept ImportError:\n raise SystemExit") == ["imp-module"]


def test_ignoring_one_id_leaves_the_others():
    assert found("np.int, np.Inf  # torchcompat: ignore[zero-grad, numpy-aliases]") == ["numpy-2-names"]


@pytest.mark.parametrize("code", AMBIGUOUS + UNAMBIGUOUS)
def test_truth_tests_are_found_exactly_where_torch_refuses_them(code):
    import torch

    try:
        exec(MATRICES + code, {"torch": torch, "nn": torch.nn})
        is_refused = False
    except RuntimeError as error:
        is_refused = "ambiguous" in str(error)
    assert ("ambiguous-truth" in found(MATRICES + code)) == is_refused == (code in AMBIGUOUS)


def test_membership_in_a_tensor_is_no_truth_test():
    assert "ambiguous-truth" not in found(MATRICES + "c = 1 in v")


def test_exposure_gives_the_first_place_of_each_silent_change(tmp_path):
    (tmp_path / "a.py").write_text("print 'unreadable'\n")
    (tmp_path / "b.py").write_text("import numpy\nnumpy.int\noptimizer.zero_grad()\nmodel.zero_grad()\n")
    assert exposure([tmp_path / "a.py", tmp_path / "b.py"]) == {"zero-grad": f"{tmp_path / 'b.py'}:3"}


def test_every_condition_copes_with_every_case_and_with_real_code():
    library = Path(os.__file__).parent
    for path in (
        *FOLDER.glob("*/*.py"),
        *(library / name for name in ("typing.py", "dataclasses.py", "asyncio/tasks.py")),
    ):
        source = read(path)
        for finding in Search(source, EVERY_ID | PYTHON2).findings():
            assert 1 <= finding.column <= len(source.lines[finding.line - 1])


def test_every_pattern_has_a_target_that_can_match():
    """A misspelt class of `ast` would be taken for a module."""
    targets = [rule.target for record in BREAKS.values() for rule in record.rules if type(rule).__name__ == "Pattern"]
    assert [
        target for target in targets if target[0].isupper() and "." not in target and not hasattr(ast, target)
    ] == []
