"""`fix` on notebooks changes the code, and no other byte."""

import hashlib
import json

import pytest

from tests.fixing.support import needs_python_38
from tests.notebooks import notebook
from torchcompat.cli import main

pytestmark = needs_python_38

OLD = 'from torchcompat.old import Old\n\nold = Old("zero-grad")'
SAVED_AS = {
    "by Jupyter": bytes,
    "with CRLF and a BOM": lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
    "with escapes, on one line": lambda data: json.dumps(json.loads(data), separators=(",", ":")).encode(),
    "with each cell as one string": lambda data: json.dumps(
        json.loads(data, object_hook=lambda d: {**d, "source": "".join(d["source"])} if "source" in d else d)
    ).encode(),
}


def fixed(folder, data, *options):
    path = folder / "train.ipynb"
    path.write_bytes(data)
    main(["fix", str(folder), "--written-for", "1.0", *options])
    first = path.read_bytes()
    main(["fix", str(folder), "--written-for", "1.0"])
    assert path.read_bytes() == first
    return first


@pytest.mark.parametrize("style", SAVED_AS)
def test_every_other_byte_survives(tmp_path, style):
    def saved(old, size, optimizer):
        cells = (
            "# Text on np.int",
            f"%matplotlib inline\nimport numpy as np{old}",
            f"!echo np.int\nx = '训练🙂\\n\"', {size}(3)\n%time {optimizer}.zero_grad()",
        )
        return SAVED_AS[style](notebook(*cells))

    assert fixed(tmp_path, saved("", "np.int", "o")) == saved(f"\n{OLD}", "int", "old(o)")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["import os\n", "o.zero_grad()"], [f"import os\n{OLD}\n", "old(o).zero_grad()"]),
        (["!pip install x", "o.zero_grad()"], ["!pip install x", f"{OLD}\n\nold(o).zero_grad()"]),
        (["%%time\no.zero_grad()"], [f"%%time\n{OLD}\n\nold(o).zero_grad()"]),
        (["%time o.zero_grad()"], [f"{OLD}\n\n%time old(o).zero_grad()"]),
        (["  import os", "  o.zero_grad()"], ["  import os\n  " + OLD.replace("\n", "\n  "), "  old(o).zero_grad()"]),
        (
            ["from collections import (\n    Sized,\n    deque,\n)"],
            ["from collections.abc import Sized\nfrom collections import (\n    deque,\n)"],
        ),
        (
            ["o.zero_grad()", "%%writefile train.py\no.zero_grad()"],
            [f"{OLD}\n\nold(o).zero_grad()", f"%%writefile train.py\n{OLD}\n\nold(o).zero_grad()"],
        ),
    ],
)
def test_new_lines_go_where_the_kernel_runs_them(tmp_path, before, after):
    assert fixed(tmp_path, notebook(*before)) == notebook(*after)


def test_a_cell_that_does_not_parse_is_named_and_the_rest_is_fixed(tmp_path, capsys):
    assert fixed(tmp_path, notebook("print 1", "import numpy\nnumpy.int")) == notebook("print 1", "import numpy\nint")
    assert "train.ipynb:cell 1:1: unreadable Python 2 syntax" in capsys.readouterr().out


def test_a_report_names_cells(tmp_path):
    data = notebook("import os", "a / b", "c = 1\nc / d")
    report = {
        "format": 1,
        "written_for": "1.0",
        "root": str(tmp_path),
        "files": {"train.ipynb": hashlib.sha256(data).hexdigest()},
        "effects": [{"id": "integer-division", "file": "train.ipynb", "cell": 3, "line": 2}],
    }
    (tmp_path / "report.json").write_text(json.dumps(report))
    old = OLD.replace("zero-grad", "integer-division")
    after = notebook(f"import os\n{old}", "a / b", "c = 1\nold.truediv(c, d)")
    assert fixed(tmp_path, data, "--report", str(tmp_path / "report.json")) == after
