"""The real command. Most scripts here show a shim through `async=`, which needs no slow import of torch."""

import json
import multiprocessing
import py_compile
import signal
import subprocess
import sys

import pytest

from tests.runtime.projects import OLD, OLD_FUNCTION, RUN, call, environment, needs_posix, printed, write
from torchcompat import versions


def both(folder, *arguments, **options):
    runs = [call([*start, *arguments], folder, **options) for start in ([sys.executable], [*OLD, "--quiet"])]
    return [(run.returncode, run.stdout, run.stderr) for run in runs]


@pytest.mark.parametrize("start", [["app/main.py"], ["./app/../app/main.py"], ["link.py"], ["-m", "app.main"], ["app"]])
def test_script_sees_what_python_would_show_it(start, tmp_path):
    script = """
        "A docstring."
        import sys
        print(sys.argv, __name__, __file__, __doc__, __package__, __spec__ and __spec__.name, sys.path, input())
        print(sorted(globals()), type(__loader__).__name__, sys.modules["__main__"].__dict__ is globals())
        sys.exit(7)
    """
    write(tmp_path, {"app/main.py": script, "app/__main__.py": script})
    (tmp_path / "link.py").symlink_to("app/main.py")
    plain, ours = both(tmp_path, *start, "--quiet", "--", "-m", "a b", input="typed\n")
    assert ours == plain
    assert ours[0] == 7


@pytest.mark.parametrize(
    "script",
    [
        "import helper\nhelper.halve(0)\n",
        "try:\n    import helper\n    helper.halve(0)\nexcept Exception as error:\n    raise ValueError from error\n",
        "import failing\n",
        "x = {'a': 1}\nx['a'] /= len([]) * x['a']\n",
        "import os, signal\nos.kill(os.getpid(), signal.SIGTERM)\n",
        "raise KeyboardInterrupt\n",
        "import sys\nsys.exit('words')\n",
    ],
)
def test_script_dies_as_under_python(script, tmp_path):
    write(tmp_path, {"main.py": script, "helper.py": "def halve(x):\n    return 1 / x\n", "failing.py": "{}[0]\n"})
    plain, ours = both(tmp_path, "main.py")
    assert ours == plain
    assert ours[0] != 0


def test_syntax_error_shows_the_line_and_no_frame_of_ours(tmp_path):
    write(tmp_path, {"main.py": "x = 1\ny = = 2\n"})
    run = call([*OLD, "--quiet", "main.py"], tmp_path)
    assert run.returncode == 1
    assert "line 2\n    y = = 2" in run.stderr
    assert "Traceback" not in run.stderr


@needs_posix
def test_signal_reaches_the_script_itself(tmp_path):
    script = """
        import os, signal, sys
        signal.signal(signal.SIGUSR1, lambda *_: sys.exit(9))
        print(os.getpid(), flush=True)
        input()
    """
    write(tmp_path, {"main.py": script})
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*OLD, "main.py"], cwd=str(tmp_path), env=environment(), **pipes) as process:
        assert int(process.stdout.readline()) == process.pid
        process.send_signal(signal.SIGUSR1)
        assert process.wait(60) == 9


def test_pdb_steps_through_the_scripts_own_lines(tmp_path):
    script = "def f(a):\n    import pdb; pdb.set_trace()\n    b = a / 2\n    c = b - a\n    return c\nf(3)\n"
    write(tmp_path, {"main.py": script})
    plain, ours = both(tmp_path, "main.py", input="next\nnext\np b\ncontinue\n")
    assert ours == plain
    assert "1.5" in ours[1]


def test_no_file_of_the_project_changes_and_no_pyc_is_trusted(tmp_path):
    write(tmp_path, {"main.py": "import a\nprint('sub' in a.f.__code__.co_names)", "a.py": "f = lambda x: x - 1"})
    py_compile.compile(str(tmp_path / "a.py"))
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}
    assert printed(call([*OLD, "main.py"], tmp_path)) == ["True"]
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before


def test_shims_reach_every_kind_of_child_and_all_report_back(tmp_path):
    script = """
        import multiprocessing, os, subprocess, sys

        def work(name):
            print(name, __import__(name).old(async=2), flush=True)

        if __name__ == "__main__":
            for method in sys.argv[1:]:
                worker = multiprocessing.get_context(method).Process(target=work, args=("by_" + method,))
                worker.start()
                worker.join()
            subprocess.check_call([sys.executable, "child.py"])
            needed = {name: value for name, value in os.environ.items() if name == "SYSTEMROOT"}
            subprocess.check_call([sys.executable, "own_env.py"], env={"PYTHONPATH": "elsewhere", **needed})
            os.environ["PYTHONPATH"] = "elsewhere"
            subprocess.check_call([sys.executable, "-m", "new_path"])
    """
    # Python's own: joblib adds one to this process, once another test has imported it.
    methods = sorted({"fork", "forkserver", "spawn"}.intersection(multiprocessing.get_all_start_methods()))
    workers = [f"by_{method}" for method in methods]
    children = ["child", "own_env", "new_path"]
    write(tmp_path, {"main.py": script, **{f"{name}.py": OLD_FUNCTION for name in workers}})
    write(tmp_path, {f"{name}.py": f"{OLD_FUNCTION}print({name!r}, old(2))" for name in children})
    run = call([*OLD, "--report", "report.json", "main.py", *methods], tmp_path)
    assert printed(run) == [f"{name} 2" for name in workers + children]
    assert run.stderr.count("took effect") == 1
    report = json.loads((tmp_path / "report.json").read_text())
    assert {effect["file"] for effect in report["effects"]} == {f"{name}.py" for name in ["main", *workers, *children]}


@pytest.mark.slow
def test_shims_reach_the_ranks_of_torchs_launcher(tmp_path):
    script = """
        import os, torch
        with open("rank" + os.environ["RANK"], "w") as out:
            print((torch.tensor([7]) / 2).tolist(), file=out)
    """
    write(tmp_path, {"main.py": script})
    launcher = ["torch.distributed.run", "--standalone", "--local_addr=127.0.0.1"]
    if not versions.at_least("torch", "2.1"):
        launcher = ["torch.distributed.run" if versions.at_least("torch", "1.9") else "torch.distributed.launch"]
    printed(call([*OLD, "-m", *launcher, "--nproc_per_node=2", "main.py"], tmp_path))
    assert [(tmp_path / f"rank{rank}").read_text() for rank in (0, 1)] == ["[3]\n", "[3]\n"]


def test_rewritten_code_still_runs_while_python_shuts_down(tmp_path):
    script = "class Last:\n    def __del__(self, show=print, n=3):\n        show(n - 1)\nlast = Last()\n"
    write(tmp_path, {"main.py": "import imported\n" + script, "imported.py": script})
    plain, ours = both(tmp_path, "main.py")
    assert ours == plain == (0, "2\n2\n", "")


def test_a_run_inside_a_run_follows_its_own_options(tmp_path):
    inner = [*RUN, "--without", "async-keyword", "old.py"]
    write(tmp_path, {"main.py": f"import subprocess\nprint(subprocess.call({inner}))", "old.py": OLD_FUNCTION})
    run = call([*OLD, "main.py"], tmp_path)
    assert "SyntaxError" in run.stderr
    assert printed(run) == ["1"]


def test_a_childs_script_sees_what_python_would_show_it(tmp_path):
    child = "import sys\nprint(sys.argv, __file__, __spec__, sys.path, sorted(globals()), flush=True)\n1 / len([])"
    parent = "import subprocess, sys\nsubprocess.call([sys.executable, 'app/child.py', '-x'])"
    write(tmp_path, {"main.py": parent, "app/child.py": child})
    plain, ours = both(tmp_path, "main.py")
    assert ours == plain


def test_existing_sitecustomize_still_runs(tmp_path):
    write(tmp_path, {"site/sitecustomize.py": "MARK = 5", "app/main.py": "import sitecustomize as s\nprint(s.MARK)"})
    assert printed(call([*OLD, "app/main.py"], tmp_path, [tmp_path / "site"])) == ["5"]


def test_only_the_project_and_named_roots_are_reached(tmp_path):
    write(tmp_path, {"site/library/__init__.py": OLD_FUNCTION, "app/main.py": "import library\nprint(library.old())"})
    assert "SyntaxError" in call([*OLD, "app/main.py"], tmp_path, [tmp_path / "site"]).stderr
    for root in ("library", tmp_path / "site"):
        assert printed(call([*OLD, "--root", root, "app/main.py"], tmp_path, [tmp_path / "site"])) == ["1"]


def test_files_loaded_by_path_are_reached(tmp_path):
    script = """
        import importlib.util, runpy
        spec = importlib.util.spec_from_file_location("config", "config.py")
        config = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(config)
        print(config.old(), runpy.run_path("config.py")["old"]())
    """
    write(tmp_path, {"main.py": script, "config.py": OLD_FUNCTION})
    assert printed(call([*OLD, "main.py"], tmp_path)) == ["1 1"]


def test_start_up_line_and_summary_go_to_standard_error(tmp_path):
    write(tmp_path, {"main.py": "\ndef f(async): pass", "requirements.txt": "numpy\ntorch==0.4.1\n"})
    run = call([*RUN, "main.py"], tmp_path)
    first, heading, row = run.stderr.splitlines()
    assert "0.4.1" in first
    assert "requirements.txt:2" in first
    assert (heading, row.split()) == ("torchcompat: 1 shim took effect", ["async-keyword", "loud", "main.py:1"])
    assert not run.stdout


def test_without_a_version_it_names_the_silent_changes_and_applies_none(zygote, tmp_path):
    script = "import torch\nprint(torch.full((1,), 1.5).item())\nif __name__ == 'no':\n    torch.full((1,), 1)\n"
    write(tmp_path, {"main.py": script})
    run = zygote.run("main.py", cwd=tmp_path)
    assert printed(run) == ["1.5"]
    assert "--written-for" in run.stderr
    assert "full-dtype (main.py:4)" in run.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--frobnicate", "main.py"], "--frobnicate"),
        (["--written-for", "soon", "main.py"], "soon"),
        (["--written-for"], "--written-for"),
        (["--with", "no-such-shim", "main.py"], "no-such-shim"),
        (["--without", "no-such-shim", "main.py"], "no-such-shim"),
        (["--root", "nowhere", "main.py"], "nowhere"),
        (["--report", "nowhere/report.json", "main.py"], "nowhere/report.json"),
        (["--report", "main.py", "main.py"], "overwrite"),
        (["--steps", "0", "main.py"], "--steps"),
        (["absent.py"], "absent.py"),
        (["-m", "json.absent"], "json.absent"),
        (["."], "__main__.py"),
        ([], "name a script"),
        (["make", "train"], "run -- make"),
        (["--", "no-such-program"], "no such command"),
    ],
)
def test_wrong_argument_is_one_line_and_exit_code_2(arguments, cause, tmp_path):
    write(tmp_path, {"main.py": "print('ran')"})
    run = call([*RUN, *arguments], tmp_path)
    assert (run.returncode, run.stdout, len(run.stderr.splitlines())) == (2, "", 1)
    assert cause in run.stderr


def test_install_is_harmless_twice_and_says_what_it_missed(tmp_path):
    script = """
        import early, torchcompat
        torchcompat.install(written_for="1.0")
        torchcompat.install(written_for="1.0")
        import late
        print(late.old())
    """
    write(tmp_path, {"main.py": script, "early.py": "", "late.py": OLD_FUNCTION})
    run = call([sys.executable, "main.py"], tmp_path)
    assert printed(run) == ["1"]
    assert "calling file (main.py)" in run.stderr
    assert run.stderr.count("already imported: early\n") == run.stderr.count("took effect") == 1


def test_install_under_run_says_that_its_version_comes_too_late(tmp_path):
    write(tmp_path, {"main.py": "from torchcompat import install\ninstall(written_for='0.4')"})
    assert "give it --written-for 0.4" in call([*RUN, "main.py"], tmp_path).stderr


def test_importing_the_package_imports_no_library(tmp_path):
    write(tmp_path, {"main.py": "import sys\nprint({'torch', 'numpy', 'scipy', 'PIL', 'yaml'} & set(sys.modules))"})
    assert printed(call([*OLD, "main.py"], tmp_path)) == ["set()"]
