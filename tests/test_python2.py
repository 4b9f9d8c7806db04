"""A project for Python 2, through each command. matrix/cases holds what Python 2.7 printed."""

import json

import pytest

from tests.fixing.support import needs_python_38
from tests.notebooks import notebook
from tests.runtime.projects import RUN, call
from torchcompat.cli import main
from torchcompat.findings.search import Search
from torchcompat.source.reading import Source, Unreadable, source_of

FILES = {
    "README.md": "Python 2.7, PyTorch 1.0",
    "setup.cfg": "[torchcompat]\npython = 2\n",
    "main.py": "import new, old\nprint 'half', 7 / 2, new.HALF\nold.show({'b': 1, 'a': 2})\n",
    "new.py": "HALF: float = 7 / 2\n",
    "old.py": "def show(counts):\n    print len({word: n for n, word in enumerate(counts.keys())})\n    1 / 0\n",
}


@pytest.fixture
def project(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.slow
def test_run_goes_file_by_file_and_keeps_the_lines(project, zygote):
    for _ in ("compiled", "from the cache"):
        run = zygote.run("main.py", cwd=project)
        assert run.stdout == "half 3 3.5\n2\n"
        assert "old.py:2: InexactWarning" in run.stderr and 'old.py", line 3, in show' in run.stderr
    assert {name: (project / name).read_text() for name in FILES} == FILES


@pytest.mark.slow
def test_a_notebook_keeps_what_earlier_cells_imported(tmp_path):
    cells = "import math", "print 7 / 2, math.floor(7) / 2", "from __future__ import division", "print('n', 7 / 2)"
    kernel = {"language_info": {"name": "python", "pygments_lexer": "ipython2"}}
    (tmp_path / "old.ipynb").write_bytes(notebook(*cells, metadata=kernel))
    run = call([*RUN, "old.ipynb"], tmp_path)
    assert run.stdout.splitlines() == ["3 3.5", "('n', 3.5)"], run.stderr


def test_check_reads_it(project, capsys):
    assert main(["check", "--format", "json"]) == 1
    result = json.loads(capsys.readouterr().out)
    assert result["unreadable"] == []
    assert {(row["path"], row["line"], row["id"], row["run"]) for row in result["findings"]} == {
        ("main.py", 2, "python2-syntax", True),
        ("main.py", 2, "python2-division", True),
        ("old.py", 2, "python2-syntax", True),
        ("old.py", 2, "python2-dict-order", False),
        ("old.py", 3, "python2-division", True),
    }


@needs_python_38
@pytest.mark.slow
def test_fix_converts_it_once(project, zygote, capsys):
    (project / "setup.cfg").unlink()
    (project / "new.py").write_text("from __future__ import division\nHALF = 7 / 2\n")
    assert main(["fix", "main.py"]) == 0
    assert zygote.run("main.py", cwd=project).stdout == "half 3 3.5\n2\n"
    assert main(["fix"]) == 1 and "python2-dict-order" in capsys.readouterr().out
    assert "python = 3" in (project / "setup.cfg").read_text()
    fixed = {path: path.read_text() for path in project.glob("*.py")}
    assert main(["fix"]) == 0 and {path: path.read_text() for path in fixed} == fixed
    assert zygote.python("main.py", cwd=project).stdout == "half 3 3.5\n2\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"\xef\xbb\xbfprint 'a'\r\nprint\r\n", b"\xef\xbb\xbfprint('a')\r\nprint()\r\n"),
        (b"# coding: latin-1\nprint '\xe9'  # \xe9", b"# coding: latin-1\nprint('\xe9')  # \xe9"),
        (b"print 1\rprint 2\r", b"print(1)\nprint(2)\n"),
        (b"if 1:\n\tprint 1\n\x0c\nx.cuda(async=True)\n", b"if 1:\n\tprint(1)\n\x0c\nx.cuda(async=True)\n"),
        (b"print 'a' \\\n  'b',\nx = 1\n", b"print('a' \\\n  'b', end=\" \")\nx = 1\n"),
        (b"print \\\n  1\nprint >> \\\n f, 2\n", b"print( \\\n  1)\nprint(2, file= \\\n f)\n"),
        (b"from __future__ import print_function\nprint(1, 2L)", b"from __future__ import print_function\nprint(1, 2)"),
        (b"print(1, 2, end='')\n", b"print(1, 2, end='')\n"),
        (b"def f():\n    return`1`\n", b"def f():\n    return repr(1)\n"),
    ],
)
def test_syntax_is_translated_as_the_file_was_saved(old, new):
    assert source_of(old, is_python2=True).data == new


def test_an_error_is_reported_where_python_2_would():
    with pytest.raises(Unreadable) as raised:
        source_of(b"print 1\n\nx = = 1\n", is_python2=True)
    assert raised.value.line == 3


@pytest.mark.parametrize(
    ("code", "is_flagged"),
    [
        ("v = [w for w in counts if counts[w]]\nn = 1\nfor w in v:\n    ids[w] = n\n    n += 1", True),
        ("for w, _ in counts.most_common(9):\n    ids[w] = len(ids)", True),
        ("dict(zip(sorted(counts, key=counts.get), range(9)))", True),
        ("label = table.keys().index(name)", True),
        ("{w: n for n, w in enumerate(sorted(counts))}", False),
        ("{w: n for n, w in enumerate(sorted(counts, key=lambda w: (counts[w], w)))}", False),
        ("d = collections.OrderedDict()\n{w: n for n, w in enumerate(d.keys())}", False),
        ("for w in counts:\n    total[w] = counts[w]", False),
    ],
)
def test_labels_in_the_order_of_a_dictionary(code, is_flagged):
    source = Source(f"import collections\ncounts = collections.Counter()\n{code}".encode())
    assert bool(Search(source, {"python2-dict-order"}).findings()) == is_flagged
