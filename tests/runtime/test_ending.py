"""The summary and the report, when a run is told to stop or the disk is full."""

import json
import signal
import subprocess
import time

import pytest

from tests.runtime.projects import OLD, OLD_FUNCTION, call, environment, needs_posix, printed, write
from torchcompat import versions


def terminated(folder, delay=0):
    (folder / "tmp").mkdir()
    options = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    options.update(
        cwd=str(folder), env={**environment(), "TMPDIR": str(folder / "tmp"), "PYTHONUNBUFFERED": "1"}, text=True
    )
    with subprocess.Popen([*OLD, "--report", "report.json", "main.py"], **options) as process:
        first = process.stdout.readline()
        time.sleep(delay)
        process.terminate()
        try:
            process.wait(60)
        finally:
            process.kill()
        return process.returncode, first + process.stdout.read(), process.stderr.read()


@needs_posix
def test_terminated_run_sums_up_and_leaves_no_journal(three, tmp_path):
    waiting = "import time\ntry:\n    [time.sleep(0.1) for _ in range(1000)]\nfinally:\n    print('went on')"
    write(tmp_path, {"main.py": (tmp_path / "main.py").read_text() + waiting})
    code, out, err = terminated(tmp_path)
    assert (code, out) == (-signal.SIGTERM, "3 3\n")
    assert err.count("took effect") == 1
    files = {effect["file"] for effect in json.loads((tmp_path / "report.json").read_text())["effects"]}
    assert files == {"main.py", "helper.py"} or not versions.at_least("torch", "1.6")
    assert not list((tmp_path / "tmp").glob("torchcompat*"))


@needs_posix
@pytest.mark.parametrize(
    ("long_call", "end", "summaries"),
    [
        ("hashlib.pbkdf2_hmac('sha512', b'', b'', 2**31 - 1)", "SIGTERM", 1),
        pytest.param("sum(itertools.repeat(1, 2**36))", "SIGKILL", 0, marks=pytest.mark.slow),  # it holds the GIL
    ],
)
def test_run_is_terminated_during_a_long_call_into_c(long_call, end, summaries, tmp_path):
    write(tmp_path, {"main.py": f"import hashlib, itertools\nprint()\n{long_call}"})
    code, _, err = terminated(tmp_path, delay=0.3)
    assert (code, err.count("took effect")) == (-getattr(signal, end), summaries)


@needs_posix
def test_script_sees_the_default_handler_and_its_own_is_obeyed(tmp_path):
    script = """
        import sys, time
        from signal import SIG_DFL, SIGTERM, getsignal, signal
        print(getsignal(SIGTERM) is signal(SIGTERM, lambda *_: sys.exit(4)) is SIG_DFL)
        for _ in range(1000):
            time.sleep(0.1)
    """
    write(tmp_path, {"main.py": script})
    code, out, err = terminated(tmp_path)
    assert (code, out, err.count("took effect")) == (4, "True\n", 1)


@needs_posix
def test_forks_die_at_once_and_do_not_sum_up(tmp_path):
    script = """
        import multiprocessing, time
        for _ in range(10):
            worker = multiprocessing.get_context("fork").Process(target=time.sleep, args=(20,))
            worker.start()
            worker.terminate()
            worker.join()
            print(worker.exitcode)
    """
    write(tmp_path, {"main.py": script})
    run = call([*OLD, "main.py"], tmp_path)
    assert (printed(run), run.stderr.count("took effect")) == (["-15"] * 10, 1)


def fill_the_disk():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


@needs_posix
@pytest.mark.parametrize("from_the_start", [False, True])
def test_full_temporary_folder_loses_no_effect_in_silence(from_the_start, tmp_path):
    script = """
        import resource, subprocess, sys
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
        import old
        subprocess.check_call([sys.executable, "child.py"])
    """
    write(tmp_path, {"main.py": script, "old.py": OLD_FUNCTION, "child.py": OLD_FUNCTION})
    run = call([*OLD, "main.py"], tmp_path, preexec_fn=fill_the_disk if from_the_start else None)
    assert run.returncode == 0
    assert "child.py:1), which the summary will miss" in run.stderr
    assert "loud      old.py:1, old.py:2\ntorchcompat: shims may have taken effect in other processes" in run.stderr


@needs_posix
def test_effect_that_a_worker_could_not_write_is_no_all_clear(tmp_path):
    script = """
        import os, resource
        if not os.fork():
            resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
            import old
            os._exit(0)
        os.wait()
    """
    write(tmp_path, {"main.py": script, "old.py": OLD_FUNCTION})
    run = call([*OLD, "--report", "report.json", "main.py"], tmp_path)
    assert "no shim took effect" not in run.stderr
    assert json.loads((tmp_path / "report.json").read_text())["complete"] is False


def test_processes_that_note_at_once_lose_nothing(tmp_path):
    script = """
        import subprocess, sys
        for child in [subprocess.Popen([sys.executable, name]) for name in ("a.py", "a.py", "b.py")]:
            child.wait()
    """
    many = "def f(async): pass\n" * 100
    write(tmp_path, {"main.py": script, "a.py": many, "b.py": many})
    printed(call([*OLD, "--report", "report.json", "main.py"], tmp_path))
    report = json.loads((tmp_path / "report.json").read_text())
    assert (len(report["effects"]), report["complete"]) == (200, True)
