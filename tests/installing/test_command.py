"""The real command and the real installers, in a new environment and on an index of our own."""

import http.server
import os
import subprocess
import sys
import sysconfig
import threading
import venv
from importlib import import_module
from pathlib import Path

import pytest

from tests.installing.index import Index
from tests.runtime.projects import environment, write
from torchcompat import old_libraries
from torchcompat.cli import main

FRAMEWORK = {
    "requirements.txt": "torch==1.0.1\ntimm==1.0\n--index-url http://127.0.0.1:1/\n-e .",
    "scripts/train.py": "import timm, mmcv, kornia, mystery, net",
    "net/__init__.py": "",
}


class Environment:
    """It has torchcompat's requirements, and of torch and numpy only the metadata."""

    def __init__(self, folder, server, has_pip):
        self.project, self.server = folder / "project", server
        venv.create(str(folder / "venv"), with_pip=has_pip, symlinks=os.name != "nt")
        paths = sysconfig.get_paths("nt" if os.name == "nt" else "posix_prefix", {"base": str(folder / "venv")})
        self.python, self.packages = os.path.join(paths["scripts"], "python"), Path(paths["purelib"])
        for name in ("torch", "numpy"):
            write(
                self.packages, {f"{name}-9.0.dist-info/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 9.0"}
            )
        for name in ("packaging", "yaml", "tomli" if sys.version_info < (3, 11) else "packaging"):
            if not (self.packages / name).exists():
                (self.packages / name).symlink_to(os.path.dirname(import_module(name).__file__))
        self._before = self.installed()
        self._variables = {
            **{name: value for name, value in environment().items() if not name.startswith(("PIP_", "UV_"))},
            "UV_NO_CONFIG": "1",
            "UV_CACHE_DIR": str(folder / "uv"),
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_NO_CACHE_DIR": "1",
            "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]]),
        }

    def setup(self, files, *flags, index="dated", answer=""):
        write(self.project, files)
        url = f"http://127.0.0.1:{self.server.server_port}/{index}"
        self._variables.update(PIP_INDEX_URL=url, UV_DEFAULT_INDEX=url)
        return self.call("-m", "torchcompat", "setup", *flags, answer=answer)

    def call(self, *arguments, answer=""):
        options = {"cwd": str(self.project), "env": self._variables, "input": answer, "timeout": 300}
        return subprocess.run([self.python, *arguments], capture_output=True, text=True, **options)

    def installed(self):
        return set(map(str, old_libraries.installed([str(self.packages)]).values()))

    def changed(self):
        return self.installed() ^ self._before


@pytest.fixture
def make(tmp_path):
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Index)
    server.asked = []
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    yield lambda has_pip=False: Environment(tmp_path, server, has_pip or sys.version_info < (3, 8))  # which has no uv
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize("has_pip", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_framework_comes_in_its_old_release_and_plumbing_in_todays(make, has_pip):
    env = make(has_pip)
    done = env.setup(FRAMEWORK, answer="y\n")
    assert done.returncode == 0, done.stdout + done.stderr
    assert env.changed() == {"timm 1.0", "nltk 1.0", "lmdb 1.5", "tqdm 2.0", "mmcv 1.0", "six 1.0", "kornia 1.1"}
    plan, _, outcome = done.stdout.partition("Go on?")
    assert "lmdb 1.0 has no build for this Python; 1.5 is the first" in plan
    assert "kornia 1.0 cannot be imported (OSError: a slip), so 1.1 takes its place" in outcome
    assert "mystery" in plan and not {"mystery", "torch", "net"} & set(env.server.asked)
    assert "==" not in (env.packages / "timm-1.0.dist-info/METADATA").read_text()

    write(env.project, {"scripts/train.py": "import timm, mmcv, net\nprint(timm.pins)"})
    run = env.call("-m", "torchcompat", "run", "scripts/train.py")
    assert run.stdout == "['torch', 'tqdm', 'nltk', 'lmdb']\n", run.stderr
    assert "shimmed with it: mmcv 1.0, timm 1.0, nltk 1.0\n" in run.stderr


@pytest.mark.slow
def test_a_failure_names_the_package_and_what_was_changed(make):
    env = make()
    done = env.setup({"requirements.txt": "torch==1.0.1\nabsent", "main.py": "import spacy, tqdm"}, "--yes")
    changed, failed = done.stdout.partition("\nChanged:")[2].split("Failed:")
    assert (done.returncode, env.changed()) == (1, {"spacy 1.0", "tqdm 2.0"})
    assert "spacy 1.0, tqdm 2.0" in changed
    assert "spacy: it cannot be imported: OSError: no display" in failed and "absent: " in failed


@pytest.mark.slow
def test_a_second_time_there_is_nothing_to_do(make):
    env = make()
    files = {"requirements.txt": "torch==1.0.1", "main.py": "import nltk"}
    assert env.setup(files, "--yes").returncode == 0
    again = env.setup(files)
    assert (again.returncode, env.changed()) == (0, {"nltk 1.0"})
    assert "Nothing to install" in again.stdout


@pytest.mark.parametrize(
    ("flags", "index", "code", "said"),
    [
        (["--dry-run"], "dated", 0, "timm 1.0 "),
        ([], "dated", 1, "There was no answer"),
        (["--dry-run"], "plain", 0, "the index gives no dates, so kornia may be later"),
        (["--yes"], "down", 1, "HTTP Error 500"),
        (["--yes"], "forged", 1, "its hash differs"),
    ],
)
@pytest.mark.slow
def test_nothing_is_changed(make, flags, index, code, said):
    env = make()
    done = env.setup(FRAMEWORK, *flags, index=index)
    assert (done.returncode, env.changed(), list(env.packages.glob("torchcompat*"))) == (code, set(), [])
    assert said in done.stdout + done.stderr


def test_a_system_python_is_refused(tmp_path, monkeypatch, capsys):
    for name in ("prefix", "base_prefix"):
        monkeypatch.setattr(sys, name, str(tmp_path))
    assert main(["setup", str(tmp_path), "--yes"]) == 2
    assert "--system" in capsys.readouterr().err
