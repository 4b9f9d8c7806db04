"""`torchcompat fix` as a user meets it, and on a disk that fails."""

import hashlib
import json
import os
import signal
import subprocess
import sys

import pytest

from tests.dating.conftest import Repo
from tests.fixing.support import needs_python_38
from tests.zygote import CHECKOUT
from torchcompat.cli import main
from torchcompat.fixing import pinning
from torchcompat.settings import resolve

BEFORE = "import numpy as np\nsize = np.int(3)\n"
AFTER = "import numpy as np\nsize = int(3)\n"


@pytest.fixture
def script(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    path = tmp_path / "project" / "my train.py"
    path.write_text(BEFORE)
    return path


def report_on(script, *effects):
    report = {
        "format": 1,
        "written_for": "1.0",
        "root": str(script.parent),
        "files": {script.name: hashlib.sha256(script.read_bytes()).hexdigest()},
        "effects": [{"id": shim, "file": script.name, "line": line} for shim, line in effects],
    }
    (script.parent / "report.json").write_text(json.dumps(report))
    return ["--report", "report.json"]


def fix_in_a_process(prelude):
    code = f"import os, sys; sys.path.insert(0, {str(CHECKOUT)!r}); from torchcompat.cli import fix\n{prelude}\n"
    return subprocess.run([sys.executable, "-B", "-c", code + "sys.exit(fix.main([]))"], capture_output=True, text=True)


def test_it_works_from_python_38_and_says_so_before(script, capsys):
    code = main(["fix"])
    if sys.version_info < (3, 8):
        assert code == 2 and "Python 3.8" in capsys.readouterr().err and script.read_text() == BEFORE
    else:
        assert code == 0 and "pin" not in capsys.readouterr().out and script.read_text() == AFTER


@needs_python_38
class TestFix:
    def test_the_mode_survives_and_an_unreadable_file_stops_nothing(self, script, capsys):
        script.chmod(0o751)
        (script.parent / "a.py").write_text("import numpy\nprint numpy.int\n")
        assert main(["fix"]) == 1
        assert "a.py: not edited: it has Python 2's syntax" in capsys.readouterr().out
        assert script.read_text() == AFTER and script.stat().st_mode & 0o777 == 0o751

    def test_diff_changes_nothing_and_is_a_patch(self, script, capfdbinary):
        script.write_bytes(b"import numpy as np\r\nsize = np.int(3)")
        assert main(["fix", "--diff"]) == 0
        assert b"np.int" in script.read_bytes()
        subprocess.run(["git", "apply"], input=capfdbinary.readouterr().out, check=True)
        assert script.read_bytes() == b"import numpy as np\r\nsize = int(3)"

    def test_a_silent_change_is_not_guessed_at(self, script, capsys):
        script.write_text("optimizer.zero_grad()\n" * 3)
        assert main(["fix"]) == 1 and script.read_text() == "optimizer.zero_grad()\n" * 3
        said = capsys.readouterr().out
        assert "Give --written-for VERSION: it decides on the silent changes at 3 places, first my train.py:1" in said
        assert "; 1 problem is left." in said and said.endswith("--written-for VERSION --run SCRIPT [ARGS...]\n")
        assert main(["fix", "--written-for", "1.0"]) == 0
        assert f"add to its requirements: {pinning.requirement()}\n" in capsys.readouterr().out

    def test_a_report_adds_its_lines_and_only_those(self, script):
        script.write_text("a = b / c\nd = e / f + 1 / 2\ng = (h\n     / i)\n")
        assert main(["fix", *report_on(script, ("integer-division", 2), ("integer-division", 4))]) == 0
        assert script.read_text().endswith("a = b / c\nd = old.truediv(e, f) + 1 / 2\ng = (old.truediv(h,\n     i))\n")

    def test_a_stale_report_is_refused_for_its_file(self, script, capsys):
        options = report_on(script, ("integer-division", 2))
        script.write_text("\n" + BEFORE)
        (script.parent / "other.py").write_text(BEFORE)
        assert main(["fix", *options]) == 1
        assert "changed since the report" in capsys.readouterr().out
        assert script.read_text() == "\n" + BEFORE and (script.parent / "other.py").read_text() == AFTER

    def test_an_effect_with_no_place_to_edit_is_listed(self, script, capsys):
        script.write_text("print(eval(text))\n")
        assert main(["fix", *report_on(script, ("integer-division", 1))]) == 1
        assert "my train.py:1: integer-division" in capsys.readouterr().out

    def test_a_load_in_old_code_is_kept_whatever_it_reads(self, script):
        script.write_text("import torch\nmodel.load_state_dict(torch.load(path))\n")
        assert main(["fix", "--written-for", "1.0"]) == 0 and "old(torch).load(path)" in script.read_text()

    def test_without_a_run_it_is_no_all_clear(self, script, capsys):
        script.write_text("import torch\nmodel.load_state_dict(torch.load(path))\n")
        assert main(["fix"]) == 0
        assert capsys.readouterr().out.splitlines()[-2:] == [
            "Not tested: the source shows only some breaks, so the code may still crash or give other numbers.",
            "Next: torchcompat fix --run SCRIPT [ARGS...]",
        ]

    def test_a_whole_model_gets_the_safe_loader(self, script, capsys):
        script.write_text("import torch\nnet = torch.load(path)\nnet(x)\n")
        assert main(["fix", "--written-for", "1.0"]) == 0 and '"torch-load"' in script.read_text()

    def test_a_flag_that_the_run_needed_is_listed(self, script, capsys):
        assert main(["fix", *report_on(script, ("trust-pickles", 2))]) == 1
        assert "my train.py:2: trust-pickles the run needed" in capsys.readouterr().out

    def test_a_version_for_one_file_of_several_is_only_named_for_later(self, script, capsys):
        (script.parent / "modern.py").touch()
        main(["fix", script.name, "--written-for", "0.3"])
        assert "`written-for = 0.3`" in capsys.readouterr().out and not os.path.exists("setup.cfg")

    @pytest.mark.parametrize(
        ("name", "before", "after"),
        [
            ("setup.cfg", "[flake8]\r\nx = 1", "[flake8]\r\nx = 1\r\n\r\n[torchcompat]\r\nwritten-for = 0.3\r\n"),
            ("tox.ini", "[torchcompat]\n  with = cpu\n", "[torchcompat]\n  written-for = 0.3\n  with = cpu\n"),
            ("setup.cfg", "[torchcompat]\nwritten-for = 1.0\n", "[torchcompat]\nwritten-for = 1.0\n"),
        ],
    )
    def test_the_version_joins_the_settings_that_are_there(self, script, name, before, after):
        (script.parent / name).write_bytes(before.encode())
        main(["fix", "--written-for", "0.3"])
        assert (script.parent / name).read_bytes() == after.encode()

    def test_the_patch_records_the_version_too(self, script, capfdbinary):
        main(["fix", "--diff", "--written-for", "0.3"])
        assert os.listdir() == [script.name]
        subprocess.run(["git", "apply"], input=capfdbinary.readouterr().out, check=True)
        assert resolve(script).written_for == "0.3"

    @pytest.mark.parametrize("state", ["no repository", "untracked", "edited", "committed"])
    def test_a_file_that_git_cannot_restore_is_copied_first(self, script, capsys, state):
        repo = Repo(script.parent)
        if state != "no repository":
            repo.write({"README.md": ""}).commit()
        if state == "untracked":
            script = script.with_name("new.py")
        original = BEFORE if state == "committed" else BEFORE + "# a day's work\n"
        for text in (original, original + "# another day's\n")[: 1 if state == "committed" else 2]:
            script.write_text(text)
            assert main(["fix"]) == 0 and "np.int" not in script.read_text()
        said = capsys.readouterr().out
        copies = list(script.parent.glob(f".torchcompat-backup/*/{script.name}"))
        expected = [] if state == "committed" else [original, original + "# another day's\n"]
        assert sorted(copy.read_text() for copy in copies) == expected
        assert all(f".torchcompat-backup/{copy.parent.name}" in said for copy in copies)
        assert state == "no repository" or "backup" not in repo.git("status", "--short")

    def test_without_room_for_the_copy_nothing_is_edited(self, script):
        (script.parent / ".torchcompat-backup").touch()
        assert main(["fix"]) == 1 and script.read_text() == BEFORE

    def test_what_is_no_report_is_a_usage_error(self, script):
        assert main(["fix", "--report", script.name]) == main(["fix", *report_on(script, ("no-such-shim", 1))]) == 2

    def test_no_link_is_followed_out_of_the_project(self, script, tmp_path):
        outside = tmp_path / "elsewhere" / "library.py"
        outside.parent.mkdir()
        outside.write_text(BEFORE)
        (script.parent / "file.py").symlink_to(outside)
        (script.parent / "folder").symlink_to(outside.parent)
        assert [main(["fix", name]) for name in (".", "file.py", "folder", "folder/library.py")] == [0, 1, 1, 1]
        assert outside.read_text() == BEFORE and (script.parent / "file.py").is_symlink()

    def test_a_disk_that_takes_no_more_leaves_the_old_file(self, script):
        done = fix_in_a_process("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))")
        assert done.returncode == 1 and "not edited: File too large" in done.stdout
        assert script.read_text() == BEFORE and os.listdir() == [script.name]

    def test_a_read_only_folder_leaves_the_old_file(self, script):
        script.chmod(0o666)
        script.parent.chmod(0o555)
        as_a_user = "import tempfile; plain = tempfile.mkstemp\n"  # root may write anywhere
        as_a_user += "def mkstemp(**options): os.geteuid() or os.seteuid(65534); return plain(**options)\n"
        done = fix_in_a_process(as_a_user + "tempfile.mkstemp = mkstemp")
        script.parent.chmod(0o755)
        assert done.returncode == 1 and "not edited: Permission denied" in done.stdout
        assert script.read_text() == BEFORE

    @pytest.mark.parametrize("step", ["fsync", "replace"])
    def test_being_killed_leaves_the_old_file_and_the_next_fix_finishes(self, script, step):
        assert fix_in_a_process(f"os.{step} = lambda *_: os.kill(os.getpid(), 9)").returncode == -signal.SIGKILL
        assert script.read_text() == BEFORE
        assert main(["fix"]) == 0 and script.read_text() == AFTER
