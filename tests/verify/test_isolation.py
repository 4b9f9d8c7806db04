"""Nothing that a run does reaches the user's files, for any user and with any of the kernel's means."""

import json
import os
import select
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.runtime.projects import write
from tests.zygote import SECONDS_BEFORE_A_HANG
from torchcompat.verify.isolation import copying

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these are the means of Linux")

MACHINES = Path(__file__).with_name("machines.py")
NOBODY = 12345
VERIFY = ["-m", "torchcompat", "verify", "--reference", sys.executable, "--written-for", "1.0"]
# Runs a script twice, and prints the protection, and each run's output and files.
TWICE = """
import json, os, sys
from pathlib import Path
from torchcompat.verify.isolation.workspace import opened
with opened(Path.cwd().resolve()) as workspace:
    runs = []
    for _ in range(2):
        workspace.begin()
        workspace.run([sys.executable, "-u", "-c", sys.argv[1]], os.environ, lambda _: False)
        folder = workspace.finish()
        runs.append([(folder / "output").read_text(), sorted(each.name for each in folder.glob("files/**/*.*"))])
    print(json.dumps([workspace.protection.name, runs]))
"""
DESTROY = """
import json, os, shutil, subprocess
outside = json.load(open("paths.json"))["outside"]
print(open("../experiment/best.pt").read(), open("linked/best.pt").read(), os.path.exists("cache.pkl"))
def save(path):
    with open(path, "w") as file:
        file.write("lost")
attempts = [
    lambda: save("cache.pkl"),
    lambda: save("model.pt"),
    lambda: save("../new.pt"),
    lambda: save("../experiment/best.pt"),
    lambda: save("linked/best.pt"),
    lambda: save(outside + "/" + "project/model.pt"),
    lambda: save(os.path.expanduser("~/notes.txt")),
    lambda: os.truncate(outside + "/disk/best.pt", 0),
    lambda: os.rename(outside + "/disk/best.pt", outside + "/disk/old.pt"),
    lambda: subprocess.run("echo lost > ../experiment/best.pt; rm -rf ../experiment/*", shell=True, check=True),
    lambda: shutil.rmtree(outside + "/disk"),
]
for attempt in attempts:
    try:
        attempt()
        print("done")
    except (OSError, subprocess.CalledProcessError):
        print("refused")
"""


def can_mount():
    return os.geteuid() == 0 and not subprocess.call(
        [sys.executable, "-c", "from tests.verify.machines import *; private_mounts()"]
    )


@pytest.fixture(params=["as it is", "nobody"])
def user(request):
    if request.param == "nobody" and not can_mount():
        pytest.skip("only root can become another user; the other case is then the unprivileged one")
    return request.param


@pytest.fixture
def home(tmp_path, monkeypatch):
    home = tmp_path.resolve() / "a home, with: signs"
    files = {"project/model.pt": "model", "experiment/best.pt": "best", "disk/best.pt": "disk", "notes.txt": "notes"}
    write(home, {**files, "project/paths.json": json.dumps({"outside": str(home)}), "project/README": ""})
    (home / "project/linked").symlink_to(home / "disk")
    (tmp_path / "scratch").mkdir()
    (tmp_path / "scratch").chmod(0o777)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    monkeypatch.setenv("TORCHCOMPAT_CACHE", str(tmp_path / "scratch" / "cache"))
    return home


def start(home, user, forbidden, *arguments, **options):
    for path in (home, *home.rglob("*")) if user == "nobody" else ():
        # The experiment belongs to a second group of the user's, as on a cluster.
        os.chown(path, NOBODY, NOBODY + ("experiment" in path.parts), follow_symlinks=False)
    command = [sys.executable, str(MACHINES), user, forbidden, *arguments]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, **options}
    return subprocess.Popen(command, cwd=home / "project", text=True, **pipes)


def run(*arguments):
    process = start(*arguments)
    return process.communicate(timeout=SECONDS_BEFORE_A_HANG)[0], process.returncode


def snapshot(home):
    return {path: path.is_file() and (path.read_bytes(), path.stat().st_mtime_ns) for path in home.rglob("*")}


def twice(home, user, forbidden, script):
    printed, code = run(home, user, forbidden, "-c", TWICE, script)
    assert code == 0, printed
    protection, runs = json.loads(printed)
    if protection == "NONE":
        pytest.skip("this kernel has no means left to protect files")
    return protection, runs


@pytest.mark.parametrize("forbidden", ["", "namespaces"])
def test_each_run_starts_from_the_real_files_and_leaves_them_alone(home, user, forbidden):
    before = snapshot(home)
    protection, ((output, written), second) = twice(home, user, forbidden, DESTROY)
    assert snapshot(home) == before
    assert [output, written] == second
    outcomes = [line for line in output.splitlines() if line in ("done", "refused")]
    assert output.startswith("best disk False\n")
    if protection == "OVERLAY":
        assert (forbidden, outcomes) == ("", ["done"] * 11)
        assert written == ["cache.pkl", "model.pt", "new.pt", "notes.txt"]
    else:
        assert forbidden or not can_mount()
        assert outcomes == ["done"] * 3 + ["refused"] * 8
        assert written == ["cache.pkl", "model.pt", "new.pt"]


@pytest.mark.parametrize("forbidden", ["", "namespaces"])
def test_a_write_counts_though_it_keeps_the_size_and_the_time(home, forbidden):
    script = "import os; was = os.stat('model.pt'); open('model.pt', 'r+b', 0).write(b'M')\n"
    script += "os.utime('model.pt', ns=(was.st_atime_ns, was.st_mtime_ns)); os.chmod('paths.json', 0o600)"
    assert twice(home, "as it is", forbidden, script)[1] == [["", ["model.pt"]]] * 2


# A second process, such as a training, changes the real files while the run is under way.
MEANWHILE = """
import json, os, sys
from pathlib import Path
from torchcompat.verify.isolation.workspace import opened
with opened(Path.cwd().resolve()) as workspace:
    workspace.begin()
    script = "import os; open('own.txt', 'w'); open('built.so', 'w'); os.utime('built.so', (0, 0))"
    workspace.run([sys.executable, "-S", "-c", script], os.environ, lambda _: False)
    for name in ("model.pt", "../experiment/best.pt"):
        Path(name).write_text("a later epoch")
    os.remove("paths.json")
    print([each.name for each in workspace.finish().glob("files/**/*.*")])
"""


@pytest.mark.parametrize("forbidden", ["", "namespaces"])
def test_what_another_process_changes_is_not_the_runs(home, user, forbidden):
    assert run(home, user, forbidden, "-c", MEANWHILE) == ("['own.txt']\n", 0)


@pytest.mark.slow
def test_a_disk_that_is_mounted_inside_the_project(home, user, monkeypatch):
    if not can_mount():
        pytest.skip("only root can mount one")
    (home / "project/data").mkdir()
    monkeypatch.setenv("MOUNTED", str(home / "project/data"))
    before = snapshot(home)
    script = (
        "print(open('data/mounted.txt').read()); [open(name, 'w').write('x') for name in ('data/a.pt', 'model.pt')]"
    )
    assert twice(home, user, "", script) == ("OVERLAY", [["data\n", ["a.pt", "model.pt"]]] * 2)
    assert snapshot(home) == before


@pytest.mark.slow
def test_a_full_scratch_folder_is_a_clear_error(home, monkeypatch):
    if not can_mount():
        pytest.skip("only root can mount a small disk")
    monkeypatch.setenv("MOUNTED", os.environ["TMPDIR"])
    write(home, {"project/main.py": "open('model.pt', 'wb').write(bytes(9_000_000))"})
    printed, code = run(home, "as it is", "", *VERIFY, "main.py")
    assert code == 2
    assert "is full, so there is no verdict" in printed
    assert "set TMPDIR" in printed


@pytest.mark.slow
def test_a_refused_write_is_named(home):
    twice(home, "as it is", "namespaces", "")
    write(home, {"project/main.py": "open('../experiment/best.pt', 'w')"})
    printed, code = run(home, "as it is", "namespaces", *VERIFY, "main.py")
    assert code == 1
    assert "were refused: ../experiment/best.pt" in printed


@pytest.mark.slow
@pytest.mark.parametrize("forbidden", ["", "namespaces"])
def test_a_script_that_resets_its_experiment(home, user, forbidden):
    protection, _ = twice(home, user, forbidden, "")
    script = """
        import os, cv2, numpy, torch
        os.rename("logs", "logs_archived")
        os.system("rm -rf ../experiment/best.pt")
        cv2.imwrite("linked/best.png", numpy.zeros((2, 2), "uint8"))
        torch.nn.Linear(2, 2)(torch.ones(1, 2))
    """
    write(home, {"project/main.py": script, "project/logs/log.txt": "log", "disk/best.png": "image"})
    before = snapshot(home)
    printed, code = run(home, user, forbidden, *VERIFY, "--link", "../experiment", "main.py")
    assert snapshot(home) == before
    assert code == 0, printed
    assert ("refused: ../disk/best.png and ../experiment/best.pt" in printed) == (protection != "OVERLAY"), printed


@pytest.mark.slow
def test_without_protection_it_goes_on_only_with_consent(home):
    write(home, {"project/main.py": "open('../experiment/best.pt', 'w').write('new')"})
    printed, code = run(home, "as it is", "namespaces landlock", *VERIFY, "main.py")
    assert code == 2
    assert "can overwrite or delete" in printed
    assert "--unprotected" in printed
    for answer, expected in ((b"\n", "best"), (b"y\n", "new")):
        ours, terminal = os.openpty()
        os.write(ours, answer)
        assert (
            "Go on?"
            in start(home, "as it is", "namespaces landlock", *VERIFY, "main.py", stdin=terminal).communicate()[0]
        )
        assert (home / "experiment/best.pt").read_text() == expected


@pytest.mark.parametrize("forbidden", ["", "namespaces"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.slow
def test_a_signal_leaves_no_process_and_the_next_start_no_folder(home, number, forbidden):
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        server.listen()
        script = f"""
            import os, socket, time
            held = socket.create_connection({server.getsockname()})
            if not os.fork():
                os.setsid()
                held.send(b"daemon")
            time.sleep(100)
            held.send(b"survived")
        """
        write(home, {"project/main.py": script})
        flags = ["--unprotected", "main.py"]
        process = start(home, "as it is", forbidden, *VERIFY, *flags, preexec_fn=_heed_ctrl_c)
        assert select.select([server], [], [], SECONDS_BEFORE_A_HANG)[0], "the script did not start"
        with server.accept()[0] as connection:
            assert connection.recv(6) == b"daemon"
            process.send_signal(number)
            assert ("interrupted" in process.communicate(timeout=60)[0]) == (number != signal.SIGKILL)
            assert connection.recv(8) == b""  # it ends once no process holds it, and one that lived on would have sent
    scratch = Path(os.environ["TMPDIR"])
    assert bool(list(scratch.glob("torchcompat-*"))) == (number == signal.SIGKILL)
    if number == signal.SIGKILL:
        write(home, {"project/main.py": ""})
        run(home, "as it is", forbidden, *VERIFY, *flags)
        assert list(scratch.glob("torchcompat-*")) == []


def _heed_ctrl_c():
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a shell's background jobs ignore it


def test_what_is_too_large_to_copy_is_linked(home, tmp_path):
    with open(home / "project/large.pt", "wb") as file:
        file.truncate(copying.MOST_BYTES + 1)  # a hole, which takes no room
    copy = copying.ProjectCopy(home / "project", tmp_path / "scratch" / "copy", [])
    copy.make()
    assert [copy.place(home / "project" / name).is_symlink() for name in ("large.pt", "model.pt")] == [True, False]
    assert copy.translate(f"--save={home}/project/out/") == f"--save={copy.place(home)}/project/out/"


@pytest.mark.parametrize("forbidden", ["", "namespaces"])
def test_a_run_has_a_terminal_to_measure_but_never_waits_for_input(home, forbidden):
    script = "import os, sys; os.system('stty size; cat'); print(repr(sys.stdin.read())); input()"
    _, ((output, _), _) = twice(home, "as it is", forbidden, script)
    assert output.startswith("24 80\n''\n")
    assert "EOFError" in output


@pytest.mark.slow
def test_python_finds_the_size_of_the_terminal_too(home):
    write(home, {"project/main.py": "import os; raise ValueError(os.get_terminal_size().columns)"})
    assert "ValueError: 80" in run(home, "as it is", "", *VERIFY, "--unprotected", "main.py")[0]
