import os
import subprocess
import sys

from torchcompat import scratch

MAKER = "import sys; from torchcompat import scratch; print(scratch.make('test', sys.argv[1]), flush=True); input()"


def start_maker(parent):
    maker = subprocess.Popen([sys.executable, "-c", MAKER, str(parent)], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    return maker, os.fsdecode(maker.stdout.readline().strip())


def test_the_next_folder_replaces_those_of_dead_processes_alone(tmp_path):
    (living, kept), (dead, left) = start_maker(tmp_path), start_maker(tmp_path)
    (tmp_path / "torchcompat-notes").mkdir()
    os.mkdir(os.path.join(left, "closed"), 0)
    dead.kill()
    dead.communicate()
    assert os.path.isdir(left)
    new = scratch.make("test", str(tmp_path))
    assert sorted(map(str, tmp_path.iterdir())) == sorted([kept, new, str(tmp_path / "torchcompat-notes")])
    living.communicate(b"\n")


def test_removal_follows_no_link(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "best.pt").write_text("precious")
    folder = scratch.make("test", str(tmp_path))
    os.symlink(tmp_path / "data", os.path.join(folder, "link"), True)
    scratch.remove(folder)
    assert not os.path.exists(folder)
    assert (tmp_path / "data" / "best.pt").read_text() == "precious"
