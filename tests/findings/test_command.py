"""`torchcompat check` as a user meets it."""

import json
import subprocess
import sys

import pytest

from tests.notebooks import notebook
from tests.zygote import CHECKOUT
from torchcompat.cli import main
from torchcompat.source.reading import MAX_BYTES

TRAIN = "import numpy as np\nsize = np.int(3)\noptimizer.zero_grad()\n"


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.py").write_text(TRAIN)
    return tmp_path


def as_json(capsys, *arguments):
    main(["check", "--format", "json", *arguments])
    return json.loads(capsys.readouterr().out)


def test_silent_changes_come_first_and_the_next_command_last(project, capsys):
    (project / "requirements.txt").write_text("torch==0.4.1\n")
    assert main(["check"]) == 1
    lines = [line for line in capsys.readouterr().out.splitlines() if line]
    assert "0.4.1 (requirements.txt:1)" in lines[0]
    assert lines[1].startswith("Silent changes") and lines[2].startswith("train.py:3:1: zero-grad ")
    assert lines[3] == "Crashes:" and lines[4].startswith("train.py:2:8: numpy-aliases ")
    assert lines[4].endswith("[run handles it, fix can]")
    assert lines[5] == "2 findings (1 silent change, 1 crash) in 1 file."
    assert lines[6:] == [
        "The source shows only some breaks; a run shows the rest.",
        "Next: torchcompat fix --run SCRIPT",
    ]


def test_what_only_warns_is_no_crash(project, capsys):
    (project / "train.py").write_text("import pandas as pd\ntable['x'].fillna(0, inplace=True)\n")
    assert [row["silent"] for row in as_json(capsys, "--written-for", "1.0")["findings"]] == [True]


def test_repeats_are_folded_unless_all_are_asked_for(project, capsys):
    (project / "train.py").write_text("import numpy as np\n" + "np.int\n" * 14 + "np.Inf\n")
    main(["check"])
    crashes = capsys.readouterr().out.split("Crashes:\n")[1].splitlines()
    assert crashes[1] == "    also at train.py:3, train.py:4, train.py:5, train.py:6 and 9 more"
    assert crashes[2].startswith("train.py:16:1: numpy-2-names") and crashes[4].startswith("15 findings")
    main(["check", "--all"])
    assert capsys.readouterr().out.count(" numpy-aliases ") == 14 == len(as_json(capsys)["findings"]) - 1


@pytest.mark.parametrize(
    ("code", "options", "remedy", "run"),
    [
        ("np.int", [], "run handles it, fix can", True),
        ("o.zero_grad()", [], "run needs --written-for VERSION, fix can", False),
        ("o.zero_grad()", ["--written-for", "1.0"], "run --written-for 1.0 handles it, fix can", True),
        ("loss.backward()\nloss.data[0]", ["--written-for", "1.4"], "run needs --with scalar-index", False),
        ("torch.load(path)['epoch']", [], "run may need --trust-pickles, fix can", True),
        ("net = torch.load(path)\nnet.eval()", [], "run may need --trust-pickles, fix can", True),
    ],
)
def test_a_flag_that_run_needs_is_named(project, capsys, code, options, remedy, run):
    (project / "train.py").write_text(f"import torch, numpy as np\n{code}\n")
    main(["check", *options])
    assert f"[{remedy}]\n" in capsys.readouterr().out
    assert [row["run"] for row in as_json(capsys, *options)["findings"]] == [run]


def test_no_findings_is_no_all_clear(project, capsys):
    (project / "train.py").write_text("import torch\nf(torch.load(a))\ntorch.load(b, weights_only=True)\n")
    assert main(["check"]) == 0
    assert (
        "\nThe source shows only some breaks; 2 more calls may have one (see --all).\nNext" in capsys.readouterr().out
    )
    main(["check", "--all"])
    assert "may have one:\n  torch.load at train.py:2: " in capsys.readouterr().out
    assert [each["line"] for each in as_json(capsys)["unseen"] if each["id"] == "torch-load"] == [2]


def test_a_notebook_is_reported_by_cell_and_a_broken_one_stops_nothing(project, capsys):
    cells = "# Text", "%matplotlib inline\nimport torch", "print 1", "!ls\nx = loss.data[0]"
    (project / "demo.ipynb").write_bytes(notebook(*cells))
    (project / "cut.ipynb").write_bytes(notebook("x")[:-9])
    assert main(["check"]) == 1
    text = capsys.readouterr().out
    assert "demo.ipynb:cell 4:2:5: scalar-index" in text and "demo.ipynb:cell 3:1:1: unreadable Python 2" in text
    assert "unreadable not valid JSON" in text and "train.py:2:8: numpy-aliases" in text
    places = {(row["path"], row["cell"], row["line"]) for row in as_json(capsys)["findings"]}
    assert places >= {("demo.ipynb", 4, 2), ("train.py", None, 2)}


def test_a_silent_change_counts_only_for_code_from_before_it(project, capsys):
    assert [row["id"] for row in as_json(capsys, "--written-for", "2.0")["findings"]] == ["numpy-aliases"]


def test_with_no_version_it_asks_for_one_unless_the_source_is_plainly_new(project, capsys):
    main(["check"])
    assert capsys.readouterr().out.endswith("Next: torchcompat fix --written-for VERSION --run SCRIPT\n")
    (project / "model.py").write_text("import torch\nmodel = torch.compile(model)\n")
    assert [row["id"] for row in as_json(capsys)["findings"]] == ["numpy-aliases"]


def test_a_project_inside_the_folder_may_name_its_own_version(project, capsys):
    (project / "README.md").write_text("Several projects.\n")
    (project / "new").mkdir()
    (project / "new" / "requirements.txt").write_text("torch==2.0.1\n")
    (project / "new" / "train.py").write_text(TRAIN)
    assert [row["path"] for row in as_json(capsys)["findings"] if row["silent"]] == ["train.py"]


def test_each_version_is_printed_once_and_another_with_its_path(project, capsys):
    (project / "requirements.txt").write_text("torch==0.4.1\n")
    for name, version in (("a", "0.4.1"), ("b", "1.7.1"), ("c", "1.7.1")):
        (project / f"{name}.ipynb").write_bytes(notebook(f"!pip install torch=={version}"))
    for command in (["check"], ["fix", "--diff"])[: 1 + (sys.version_info >= (3, 8))]:
        main(command)
        lines = [line for line in "".join(capsys.readouterr()).splitlines() if line.startswith("torchcompat: ")]
        assert [line.partition(" (")[0] for line in lines] == [
            "torchcompat: written for torch 0.4.1",
            "torchcompat: b.ipynb and 1 more: written for torch 1.7.1",
        ]


def test_exit_codes(project, capsys):
    (project / "train.py").write_text("share = 1 / 2\n")
    assert main(["check"]) == 0
    assert [main(["check", *words]) for words in (["gone.py"], ["--written-for", "x"], ["--format", "xml"])] == [
        2,
        2,
        2,
    ]
    assert len(capsys.readouterr().err.splitlines()) == 3


def test_the_settings_turn_a_break_off(project, capsys):
    (project / "setup.cfg").write_text("[torchcompat]\nwritten-for = 1.0\nwithout = zero-grad\n")
    assert [row["id"] for row in as_json(capsys)["findings"]] == ["numpy-aliases"]


@pytest.mark.parametrize(
    "scripted", ["@torch.jit.script\ndef f(x):\n {}\n", "def f(x):\n {}\ng = torch.jit.script(f)\n"]
)
def test_what_torchscript_compiles_is_for_a_person(project, capsys, scripted):
    (project / "train.py").write_text("import torch\n" + scripted.format("return x.long() / 2"))
    (row,) = [row for row in as_json(capsys, "--written-for", "1.0")["findings"] if row["id"] == "integer-division"]
    assert not row["run"] and not row["fix"] and "torch.jit.script" in row["obstacle"]


@pytest.mark.parametrize(
    ("data", "line", "cause"),
    [
        (b"x: int = 1\nprint 'epoch'\n", 2, "Python 2 syntax"),
        (b"print 'epoch'\nx = = 1\n", None, "invalid syntax"),
        (b"x = 1\n  y = 2\n", 2, "unexpected indent"),
        ("x = 1\n\n\nname = '训练'\n".encode("gbk"), 4, "not valid utf-8"),
        (b"# coding: klingon\n", 1, "unknown encoding"),
        ("x = 1\n".encode("utf-16"), 1, "UTF-16"),
        (b"x = 1\n\0\n", 2, "null byte"),
        (b"x = " + b"(" * 500 + b")" * 500, 1, "nested too deeply"),
        (b"x = 1" + b"+1" * 1500, 1, "nested too deeply"),
        (b"x = 1" + b"+1" * 200_000, 1, "nested too deeply"),
        (b"#" * (MAX_BYTES + 1), 1, "larger than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_named_and_stops_nothing(project, capsys, data, line, cause):
    (project / "bad.py").write_bytes(data)
    result = as_json(capsys, "--written-for", "1.0")
    (entry,) = result["unreadable"]
    assert entry["path"] == "bad.py" and line in (None, entry["line"]) and cause in entry["cause"]
    assert len(result["findings"]) == 2


def test_columns_count_characters_and_lines_ignore_form_feeds(project, capsys):
    (project / "train.py").write_bytes("import numpy as np\r\x0c\rx = '训练\u2028', np.int\r".encode())
    (row,) = as_json(capsys)["findings"]
    assert (row["line"], row["column"]) == (3, 12)


def test_it_skips_environments_and_what_git_ignores_and_imports_no_torch(project):
    for folder in ("env", "build", "my 训练"):
        (project / folder).mkdir()
        (project / folder / "more.py").write_text(TRAIN)
    (project / "env" / "pyvenv.cfg").touch()
    (project / ".gitignore").write_text("build/\ntrain.py\n")
    subprocess.run(["git", "init", "-q"], check=True)
    code = f"import sys; sys.path.insert(0, {str(CHECKOUT)!r}); from torchcompat.cli import main; main(['check'])"
    code += "; assert not {'torch', 'numpy'} & set(sys.modules)"
    printed = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", code], check=True, capture_output=True
    ).stdout.decode()
    assert {line.partition(":")[0] for line in printed.splitlines() if ".py:" in line} == {"my 训练/more.py"}


def test_a_form_that_run_cannot_reach_is_not_said_to_be_handled(project, capsys):
    packing = "pack_padded_sequence(batch, lengths)"
    lines = ["from torch.nn.utils.rnn import pack_padded_sequence", f"a, b = {packing}", f"a, b = packed = {packing}"]
    (project / "train.py").write_text("\n".join(lines))
    main(["check", "--written-for", "1.0"])
    said = [line for line in capsys.readouterr().out.splitlines() if "packed-sequence-fields" in line]
    assert [(line.split(":")[1], "run handles it" in line) for line in said] == [("2", True), ("3", False)]
