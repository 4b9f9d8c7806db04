"""The real command and the real installers, in a new environment and on an index of our own."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import pytest

from tests.installing.index import serving
from tests.runtime.projects import environment, write
from torchcompat import old_libraries, versions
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
        self.variables = {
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
        self.variables.update(PIP_INDEX_URL=url, UV_DEFAULT_INDEX=url)
        return self.call("-m", "torchcompat", "setup", *flags, answer=answer)

    def call(self, *arguments, answer=""):
        options = {"cwd": str(self.project), "env": self.variables, "input": answer, "timeout": 300}
        return subprocess.run([self.python, *arguments], capture_output=True, text=True, **options)

    def add_real_libraries(self):
        for metadata in self.packages.glob("*-9.0.dist-info"):
            shutil.rmtree(metadata)
        real = [folder for folder in sys.path if folder.endswith("-packages")]
        (self.packages / "real.pth").write_text("".join(f"import site; site.addsitedir({each!a})\n" for each in real))

    def installed(self):
        return set(map(str, old_libraries.installed([str(self.packages)]).values()))

    def changed(self):
        return self.installed() ^ self._before


@pytest.fixture
def make(tmp_path):
    lacks_uv = sys.version_info < (3, 8)
    with serving() as server:
        yield lambda has_pip=False: Environment(tmp_path, server, has_pip or lacks_uv)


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
def test_a_substitute_that_does_not_fit_todays_libraries_gives_way_to_todays_release(make):
    env = make()
    done = env.setup({"requirements.txt": "torch==1.0.1", "main.py": "import gensim"}, "--yes")
    assert (done.returncode, env.changed()) == (0, {"gensim 2.0", "six 1.0", "tqdm 2.0"}), done.stdout
    assert "gensim 1.5 cannot be imported" in done.stdout and "so 2.0 takes its place" in done.stdout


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


EXTENSIONS = {
    "requirements.txt": "torch==1.0.1",
    "main.py": "import torch, ops.dot, half, stale\nprint(ops.dot.dot(2, 3), half.half(7))\nops.dot.dot(0, 3)",
    "my lib/setup.py": """
        from setuptools import Extension, setup
        from Cython.Build import cythonize
        from torch.utils.cpp_extension import BuildExtension, CppExtension
        dot = CppExtension("ops.dot", ["dot.cpp"], extra_compile_args=["-O0", "-g0", "-std=c++11", "-Iinclude"])
        broken = CppExtension("broken", ["broken.cpp"])
        modules = [broken, dot, *cythonize("half.pyx"), Extension("stale", ["stale.c"])]
        setup(name="ops", ext_modules=modules, cmdclass={"build_ext": BuildExtension})
    """,
    "my lib/half.pyx": "def half(int size):\n    return size / 2",
    "my lib/half.c": "/* Generated by Cython 0.25 */ and edited since",
    f"my lib/half{EXTENSION_SUFFIXES[0]}": "shipped",
    "my lib/stale.pyx": "one = 1",
    "my lib/stale.c": "/* Generated by Cython 0.25 */ for another Python",
    "my lib/broken.cpp": "int one = first;\nint two = second;",
    "my lib/include/checks.h": '#include <c10/util/Exception.h>\n#define POSITIVE(x) AT_CHECK(x > 0, "not positive")',
    "my lib/dot.cpp": """
        #include <Python.h>
        #include "checks.h"
        static PyObject* dot(PyObject*, PyObject* arguments) {
          int a, b;
          PyArg_ParseTuple(arguments, "ii", &a, &b);
          try {
            POSITIVE(a);
          } catch (const c10::Error& error) {
            return PyErr_Format(PyExc_ValueError, "%s", error.what());
          }
          return PyLong_FromLong(a * b);
        }
        static PyMethodDef methods[] = {{"dot", dot, METH_VARARGS}, {}};
        static PyModuleDef module = {PyModuleDef_HEAD_INIT, "dot", nullptr, -1, methods};
        PyMODINIT_FUNC PyInit_dot() { return PyModule_Create(&module); }
    """,
}


@pytest.mark.slow
def test_extensions_are_built_after_asking(make):
    env = make()
    env.add_real_libraries()
    env.variables["CFLAGS"] = "-O0 -g0"
    declined = env.setup(EXTENSIONS, answer="n\n")
    assert declined.returncode == 1 and "by running its own code:\n  my lib/setup.py" in declined.stdout
    assert env.setup(EXTENSIONS, "--yes", "--no-build").returncode == 0
    assert {path for path in env.project.rglob("*") if path.is_file()} == {env.project / name for name in EXTENSIONS}

    done = env.setup(EXTENSIONS, answer="y\n")
    progress, failed = done.stdout.split("Failed:")
    assert done.returncode == 1 and "building ops.dot\n" in progress and " dot.cpp\n" in progress, done.stdout
    assert "broken.cpp:1:11: error" in failed and "broken.cpp:2" not in failed and "ops.dot" not in failed, failed
    assert (env.project / "my lib/half.c").read_text() == EXTENSIONS["my lib/half.c"]
    assert [path.read_text() for path in env.project.rglob("*.orig")] == ["shipped"]
    run = env.call("main.py")
    assert run.stdout == "6 3\n" and "ValueError: not positive" in run.stderr, run.stderr


@pytest.mark.slow
def test_a_newer_library_of_another_environment_is_replaced(make):
    env = make()
    env.add_real_libraries()
    script = "from setuptools import *\nsetup(ext_modules=[Extension('one', ['one.c'])])"
    files = {"requirements.txt": "torch==1.0.1", "main.py": "import torch", "setup.py": script, "one.c": "int one;"}
    assert env.setup(files, "--yes").returncode == 0
    library = env.project / f"one{EXTENSION_SUFFIXES[0]}"
    library.write_text("for another torch")
    os.utime(library, (2**31 - 1, 2**31 - 1))
    os.utime(env.project / "one.c", (0, 0))
    done = env.setup({}, "--yes")
    assert done.returncode == 0 and library.read_bytes() != b"for another torch", done.stdout
    assert [path.read_text() for path in env.project.rglob("*.orig")] == ["for another torch"]


@pytest.mark.slow
@pytest.mark.skipif(not versions.at_least("torch", "1.5"), reason="the shim is for later releases")
def test_under_run_pip_lets_the_setup_py_of_an_extension_see_the_environment(make):
    env = make(has_pip=True)
    env.add_real_libraries()
    write(env.project, {"setup.py": "import pytest  # for torch.utils.cpp_extension\nraise SystemExit('it sees it')"})
    command = ["-m", "torchcompat", "run", "-m", "pip", "install", "--use-pep517", "--no-index", "."]
    assert "it sees it" in env.call(*command).stderr
    write(env.project, {"pyproject.toml": ""})
    assert "it sees it" not in env.call(*command).stderr
