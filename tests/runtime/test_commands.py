"""Shell scripts, and `run -- COMMAND`."""

import json
import os
import signal
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import pytest

from tests.runtime.projects import OLD, OLD_FUNCTION, RUN, call, environment, needs_posix, printed, write

SHOW_ID = "import json, os; print(json.loads(os.environ['TORCHCOMPAT_PLAN'])['id'], flush=True)\n"


def pth_files(run_id):
    return list(Path(sysconfig.get_path("purelib")).glob(f"torchcompat-{run_id}*"))


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


@needs_posix
def test_script_is_run_by_its_interpreter_line_and_summed_up_once(three, tmp_path):
    write(
        tmp_path,
        {"demo.sh": '#!/usr/bin/env bash\nwords=("$@")\necho ${words[1]}\nPYTHONPATH=. python main.py\nexit 5'},
    )
    run = call([*RUN, "--report", "report.json", "demo.sh", "a", "b c"], tmp_path)
    assert (run.returncode, run.stdout) == (5, "b c\n3 3\n"), run.stderr
    assert run.stderr.count("took effect") == run.stderr.count("written for") == 1
    assert json.loads((tmp_path / "report.json").read_text())["complete"]


def test_any_command_is_run(three, tmp_path):
    assert printed(call([*RUN, "--", "python", "main.py"], tmp_path)) == ["3 3"]


@needs_posix
def test_every_python_below_gets_the_shims_and_nothing_stays(tmp_path):
    script = f"""
        python main.py
        cd sub; PYTHONPATH=.. python -m main; cd ..
        unset PYTHONPATH
        "{sys.executable}" -E main.py
        python id.py
    """
    write(tmp_path, {"train": script, "main.py": OLD_FUNCTION + "print(old())", "sub/x": "", "id.py": SHOW_ID})
    run = call([*OLD, "train"], tmp_path)
    *results, run_id = printed(run)
    assert results == ["1"] * 3
    assert run.stderr.splitlines()[1:] == [
        "torchcompat: 1 shim took effect",
        "  async-keyword  loud      main.py:1, main.py:2",
    ]
    assert not pth_files(run_id)


@needs_posix
def test_next_start_clears_the_files_of_a_killed_run_and_not_of_a_live_one(tmp_path, monkeypatch):
    write(tmp_path, {"main.py": SHOW_ID + "input()", "demo.sh": "python main.py", "other.py": "", "tmp/mine": ""})
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "start_new_session": True, "text": True}

    def left_after_a_start():
        printed(call([*OLD, "other.py"], tmp_path))
        return len(pth_files(run_id)), len(os.listdir(tmp_path / "tmp"))

    with subprocess.Popen([*OLD, "demo.sh"], cwd=str(tmp_path), env=environment(), **options) as process:
        run_id = process.stdout.readline().strip()
        while_alive = left_after_a_start()
        bystander = call([sys.executable, "-c", "import sys; print([p for p in sys.path if 'boot' in p])"], tmp_path)
        os.killpg(process.pid, signal.SIGKILL)
    assert (while_alive, printed(bystander)) == ((1, 2), ["[]"])
    assert eventually(lambda: left_after_a_start() == (0, 1))


@needs_posix
def test_launcher_that_waits_for_all_its_children_ends(tmp_path):
    script = """
        import os, signal, subprocess
        signal.alarm(30)
        job = subprocess.Popen(["sh", "-c", "true"])
        try:
            while True:
                print(os.wait()[0] == job.pid)
        except ChildProcessError:
            pass
    """
    write(tmp_path, {"main.py": script})
    assert printed(call([*OLD, "main.py"], tmp_path)) == ["True"]


@needs_posix
def test_job_in_the_background_keeps_the_shims_and_is_mentioned(tmp_path):
    script = "(cat gate; PYTHONPATH=. python main.py) > log 2>&1 &"
    write(tmp_path, {"demo.sh": script, "main.py": OLD_FUNCTION + "print('result', old())"})
    os.mkfifo(tmp_path / "gate")
    run = call([*OLD, "demo.sh"], tmp_path)
    (tmp_path / "gate").write_text("")
    assert "go on in the background" in run.stderr
    assert eventually(lambda: "result 1" in (tmp_path / "log").read_text())
    assert "async-keyword took effect" in (tmp_path / "log").read_text()


@needs_posix
def test_pythons_that_a_script_starts_with_another_search_path_get_the_shims(tmp_path):
    script = """
        import multiprocessing, os, sys

        def work():
            import old

        if __name__ == "__main__":
            os.environ["PYTHONPATH"] = "."
            worker = multiprocessing.get_context("spawn").Process(target=work)
            worker.start()
            worker.join()
            os.system(f"PYTHONPATH=. {sys.executable} old.py")
    """
    write(tmp_path, {"main.py": script, "old.py": OLD_FUNCTION + "print(old())"})
    assert printed(call([*OLD, "main.py"], tmp_path)) == ["1", "1"]


@needs_posix
@pytest.mark.parametrize(("name", "code"), [("SIGTERM", -signal.SIGTERM), ("SIGINT", 9), ("SIGUSR1", 9)])
def test_signals_go_to_the_command_and_its_end_is_ours(name, code, tmp_path):
    script = """
        import signal, sys, time
        for number in (signal.SIGINT, signal.SIGUSR1):
            signal.signal(number, lambda *_: sys.exit(9))
        print(flush=True)
        for _ in range(1000):
            time.sleep(0.1)
    """
    write(tmp_path, {"main.py": script})
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*OLD, "--", "python", "main.py"], cwd=str(tmp_path), env=environment(), **pipes) as process:
        process.stdout.readline()
        process.send_signal(getattr(signal, name))
        assert process.wait(60) == code
        assert process.stderr.read().endswith(b"no shim took effect\n")


@needs_posix
def test_command_that_starts_no_python_is_no_all_clear(tmp_path):
    assert "no Python that the command started" in call([*OLD, "--", "true"], tmp_path).stderr


@pytest.mark.parametrize("name", ["train", "train.txt"])
@pytest.mark.parametrize("first", ["", "#!/nowhere/python2\n"])
def test_python_is_python_by_any_name(name, first, tmp_path):
    write(tmp_path, {name: first + OLD_FUNCTION + "print(old())"})
    assert printed(call([*OLD, "--", name], tmp_path)) == ["1"]


@needs_posix
@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"#!/bin/bash\r\necho ran\r\n", "Windows line ends"),
        (b"\xef\xbb\xbfecho ran\n", "byte order mark"),
        ("echo ran\n".encode("utf-16"), "UTF-16"),
        (b"#!/bin/no-such-shell\necho ran\n", "no such command: no-such-shell"),
    ],
)
def test_script_that_no_shell_could_run_is_refused_with_the_cause(data, cause, tmp_path):
    (tmp_path / "demo.sh").write_bytes(data)
    run = call([*OLD, "demo.sh"], tmp_path)
    assert (run.returncode, run.stdout, len(run.stderr.splitlines())) == (2, "", 1)
    assert cause in run.stderr


@pytest.mark.skipif(os.name != "nt", reason="only Windows runs batch files")
def test_batch_file_is_run(tmp_path):
    script = "@echo off\nset PYTHONPATH=.\npython main.py %1\nexit /b 5\n"
    write(tmp_path, {"demo.bat": script, "main.py": OLD_FUNCTION + "import sys\nprint(old(), sys.argv[1])"})
    run = call([*OLD, "demo.bat", "word"], tmp_path)
    assert (run.returncode, run.stdout, run.stderr.count("1 shim took effect")) == (5, "1 word\n", 1), run.stderr


def test_read_only_environment_is_named_with_the_cure(tmp_path):
    script = """
        import os, site
        site.getsitepackages, site.ENABLE_USER_SITE = list, False
        os.system("echo PYTHONPATH")
    """
    write(tmp_path, {"main.py": script})
    assert "write PYTHONPATH=$PYTHONPATH:DIR" in call([*OLD, "main.py"], tmp_path).stderr


@needs_posix
@pytest.mark.parametrize("shell", ["/bin/bash", "/usr/bin/fish"])
def test_script_without_an_interpreter_line_is_run_by_bash(shell, tmp_path, monkeypatch):
    monkeypatch.setenv("SHELL", shell)
    write(tmp_path, {"jobs.sh": "for seed in {1..3}; do echo $seed; done"})
    assert printed(call([*OLD, "jobs.sh"], tmp_path)) == ["1", "2", "3"]
