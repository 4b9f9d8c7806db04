"""Stacks that the real uv builds from a small index of our own. matrix/trial builds real ones."""

import io
import os
import re
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet

from tests.installing.index import serving
from torchcompat import scratch
from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.errors import UsageError
from torchcompat.verify.stack import building, mending
from torchcompat.verify.stack.contents import Wanted
from torchcompat.verify.stack.reference import shims_for
from torchcompat.verify.stack.releases import Stack, known_releases, stack_environment, stack_for
from torchcompat.versions import release

CHECKOUT = Path(__file__).resolve().parents[2]
PYTHON = "{}.{}".format(*sys.version_info)
STACK = Stack("1.0.1", PYTHON, "2019-05", {"numpy": "==1.0"})
# A name, a version, its year, its module's text, and what it requires.
RELEASES = [
    ("numpy", "1.0", 2019, "", ""),
    ("numpy", "2.0", 2024, "", ""),
    ("setuptools", "1.0", 2018, "", ""),
    ("plain", "1.0", 2018, "", "helper"),
    ("plain", "2.0", 2024, "", "helper"),
    ("helper", "1.0", 2018, "", ""),
    ("helper", "2.0", 2020, "", ""),
    ("late", "1.0", 2020, "", "helper"),
    ("source", "1.0", 2018, "", ""),
    ("forgetful", "1.0", 2018, "import six", ""),
    ("six", "1.0", 2018, "", ""),
    ("broken", "1.0", 2018, "raise ImportError('does not fit')", "six"),
    ("broken", "2.0", 2020, "", ""),
    ("hopeless", "1.0", 2018, "raise ImportError('no display')", ""),
    ("demanding", "1.0", 2018, "", "numpy>=2"),
]
BACKEND = """
import numpy, shutil
def build_wheel(folder, config_settings=None, metadata_directory=None):
    assert numpy.version == 1.0, "compiled for another numpy than the stack's"
    return shutil.copy("source-1.0-py3-none-any.whl", folder).replace("\\\\", "/").rpartition("/")[2]
"""


def archive(name, version, _, text, requires):
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n" + f"Requires-Dist: {requires}\n" * bool(
        requires
    )
    wheel, file, info = io.BytesIO(), f"{name}-{version}-py3-none-any.whl", f"{name}-{version}.dist-info"
    with zipfile.ZipFile(wheel, "w") as packed:
        packed.writestr(f"{name}.py", f"version = {version}\n{text}")
        packed.writestr(f"{info}/METADATA", metadata)
        packed.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        packed.writestr(f"{info}/RECORD", "".join(f"{each},,\n" for each in [*packed.namelist(), f"{info}/RECORD"]))
    if name != "source":
        return file, wheel.getvalue()
    project = '[build-system]\nrequires = ["numpy"]\nbuild-backend = "backend"\nbackend-path = ["."]'
    members = {file: wheel.getvalue(), "backend.py": BACKEND.encode(), "pyproject.toml": project.encode()}
    source = io.BytesIO()
    with tarfile.open(fileobj=source, mode="w:gz") as packed:
        for member, data in members.items():
            entry = tarfile.TarInfo(f"source-1.0/{member}")
            entry.size = len(data)
            packed.addfile(entry, io.BytesIO(data))
    return "source-1.0.tar.gz", source.getvalue()


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Returns the release of each installed library, and the remarks."""
    if sys.version_info < (3, 8):
        pytest.skip("uv has no release for Python 3.7")
    settings = {"NO_CONFIG": "1", "CACHE_DIR": str(tmp_path / "uv"), "PYTHON_DOWNLOADS": "never", "HTTP_RETRIES": "0"}
    for name, value in settings.items():
        monkeypatch.setenv(f"UV_{name}", value)
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    monkeypatch.setenv("TORCHCOMPAT_CACHE", str(tmp_path / "cache"))

    def build(*libraries, index="dated", stack=STACK):
        monkeypatch.setenv("UV_DEFAULT_INDEX", f"http://127.0.0.1:{server.server_port}/{index}")
        wanted = [Wanted(each, "", (each,)) if isinstance(each, str) else each for each in ("numpy", *libraries)]
        built = building.build(stack, wanted, lambda _: None)
        folders = Path(built.python).parents[1].glob("**/*.dist-info")
        return {folder.stem for folder in folders} - {"numpy-1.0", "setuptools-1.0"}, "\n".join(built.remarks)

    with serving(RELEASES, archive) as server:
        yield build


def test_releases_are_of_their_time_also_from_source_and_the_stack_is_reused(build):
    expected = {"plain-1.0", "helper-1.0", "source-1.0"}, ""
    assert build("plain", "source") == expected
    assert build("plain", "source", index="down") == expected


@pytest.mark.slow
def test_a_library_that_the_catalog_only_bounds_is_built_from_source_too(build):
    stack = STACK._replace(specifiers={**STACK.specifiers, "source": "<2"})
    assert build("source", stack=stack) == ({"source-1.0"}, "")


def test_which_libraries_are_never_compiled():
    names = ("numpy", "scipy", "pyyaml", "librosa", "gym")
    assert list(filter(stack_for("1.0").needs_wheel, names)) == ["numpy", "scipy"]


@pytest.mark.slow
def test_a_part_that_was_split_off_later_is_not_missed(build):
    assert build("plain", Wanted("split-off", "", ("plain",))) == ({"plain-1.0", "helper-1.0"}, "")


@pytest.mark.parametrize(
    ("module", "is_absent", "expected"),
    [
        ("yaml", True, Wanted("pyyaml", "", ("yaml",))),
        ("pytest", False, Wanted("pytest", "", ("pytest",), f"pytest=={pytest.__version__}")),
        ("pytest", True, None),  # it was asked for, and left out
        ("numpy", False, None),
        ("yaml", False, None),
        ("a_strangers", True, None),
        ("", False, None),
    ],
)
def test_what_a_failed_import_changes_in_the_stack(module, is_absent, expected):
    libraries = [Wanted(name, "", (name,)) for name in ("numpy", "pytest")]
    found = mending.remedy(module, is_absent, STACK, libraries)
    assert (found and found.library) == expected
    assert not (found and mending.remedy(module, is_absent, STACK, [found.library]))


@pytest.mark.slow
def test_a_later_release_gets_what_it_needs_of_the_earlier_time(build):
    installed, remarks = build("late")
    assert installed == {"late-1.0", "helper-1.0"}
    assert remarks.startswith("late 1.0 may be later than the project's own")


@pytest.mark.slow
def test_each_import_is_tried(build):
    assert build("forgetful") == ({"forgetful-1.0", "six-1.0"}, "")
    assert build("broken")[0] == {"broken-2.0"}
    assert build("hopeless") == (
        {"hopeless-1.0"},
        "hopeless is installed, but importing it fails: ImportError: no display",
    )


@pytest.mark.slow
def test_what_does_not_fit_the_rest_is_named(build):
    installed, remarks = build("demanding", Wanted("plain", "==0.5"))
    assert installed == {"plain-1.0", "helper-1.0"}
    assert re.fullmatch(r"demanding is left out.*--also\nplain 1.0 stands in for the pinned 0.5.*", remarks)


@pytest.mark.slow
def test_a_pin_and_the_users_requirement_hold(build):
    assert build(Wanted("plain", "==2.0")) == ({"plain-2.0", "helper-1.0"}, "")
    assert build(Wanted("plain", given="plain>1")) == ({"plain-2.0", "helper-1.0"}, "")


@pytest.mark.slow
def test_an_index_without_upload_times_is_named(build):
    installed, remarks = build("plain", index="undated")
    assert "plain-2.0" in installed
    assert "plain 2.0 may be later than the project's own, since the index gives no upload times" in remarks


@pytest.mark.parametrize(
    ("index", "python", "expected"),
    [
        ("down", PYTHON, "could not install"),
        ("dated", PYTHON, "torch cannot be had"),
        ("dated", "3.99", "Python 3.99 is needed"),
    ],
)
@pytest.mark.slow
def test_a_failure_is_one_line_and_leaves_nothing(build, tmp_path, monkeypatch, index, python, expected):
    monkeypatch.setitem(sys.modules, "rattler", None)  # which would ask conda-forge
    with pytest.raises(UsageError, match=f"^[^\n]*{expected}.*--reference$"):
        build("torch", index=index, stack=STACK._replace(python=python))
    assert list((tmp_path / "cache/stacks").iterdir()) == []


def test_a_half_built_stack_of_a_killed_run_is_cleared(tmp_path, monkeypatch):
    monkeypatch.setenv("TORCHCOMPAT_CACHE", str(tmp_path))
    (tmp_path / "stacks").mkdir()
    killed = "import os, torchcompat.verify.stack.building as building\nwith building._draft(): os._exit(9)"
    subprocess.call([sys.executable, "-c", killed])
    assert scratch.is_abandoned(str(next((tmp_path / "stacks").iterdir())))
    building.clear_leftovers()
    assert list((tmp_path / "stacks").iterdir()) == []


def test_without_uv(build, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UsageError, match="pip install uv"):
        build()


@pytest.mark.parametrize(
    ("system", "written_for", "has_torchvision", "expected"),
    [
        ("linux x86_64", "0.4", True, "1.0.1"),
        ("win32 AMD64", "1.2", False, "1.7.1"),
        ("win32 AMD64", "1.2", True, "1.8.1"),
        ("darwin arm64", "1.7", True, "1.10.2"),
        ("darwin arm64", "1.12", True, "1.12.1"),
        ("linux aarch64", "1.9", True, "1.9.0"),
    ],
)
def test_the_nearest_release_that_the_platform_has(system, written_for, has_torchvision, expected):
    assert stack_for(written_for, has_torchvision, system).specifiers["torch"] == f"=={expected}"


@pytest.mark.parametrize(("glibc", "expected"), [("2.40", "a=1"), ("2.41", "a=1:glibc.rtld.execstack=2")])
def test_a_new_glibc_is_told_to_allow_an_executable_stack(monkeypatch, glibc, expected):
    monkeypatch.setenv("GLIBC_TUNABLES", "a=1")
    assert {**os.environ, **stack_environment(("glibc", glibc))}["GLIBC_TUNABLES"] == expected


@pytest.mark.parametrize(("torch", "year"), list(zip(["1.0", "1.5", "1.8", "1.11", "2.1", "2.4"], range(2019, 2025))))
def test_the_known_releases_are_those_that_the_matrix_runs(torch, year):
    tested = dict(re.findall(r"(.+)==(.+)", (CHECKOUT / f"matrix/stacks/{year}.txt").read_text().lower()))
    assert known_releases(release(torch)).items() <= tested.items()


def test_a_known_release_gives_way_to_the_catalog():
    assert stack_for("1.3").specifiers["pillow"] == "==6.2.2"
    assert list(SpecifierSet(stack_for("1.4").specifiers["pillow"]).filter(["6.2.2", "7.0.0"])) == ["7.0.0"]


def test_the_reference_has_silent_shims_only_for_what_changed_before_it():
    def silent(written_for):
        todays = frozenset(name for name in BREAKS if not name.startswith("python2-"))
        return {name for name in shims_for(written_for, todays) if BREAKS[name].kind is Kind.SILENT}

    assert shims_for("1.0", frozenset({"python2-division", "zero-grad"})) == {"python2-division"}  # 2.7 is not run
    assert silent("1.0") == silent("1.7") == silent(None) == set()
    assert "dropout-training" in silent("0.4") & shims_for("0.4", frozenset(), ["dropout-training"])
    assert not {"upsample-corners", "scheduler-numbering"} & silent("0.4")
    between = shims_for("1.2", frozenset(BREAKS), oldest="1.10")
    assert {"integer-division", "zero-grad", "dropout-training"} & between == {"integer-division"}
