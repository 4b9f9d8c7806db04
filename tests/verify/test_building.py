"""What uv is asked for, with a script in its place. matrix/trial builds real stacks."""

import os
import re
import sys
from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet

from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.errors import UsageError
from torchcompat.verify import building
from torchcompat.verify.reference import shims_for
from torchcompat.verify.stacks import known_releases, stack_for
from torchcompat.versions import release

CHECKOUT = Path(__file__).resolve().parents[2]
UV = """#!/bin/sh
echo "$*" >> ../../../calls
case "$*" in $REFUSED) echo "error: $REASON"; exit 1;; esac
mkdir -p stack/bin && touch stack/bin/python
"""

needs_a_shell = pytest.mark.skipif(os.name != "posix", reason="the stand-in for uv is a shell script")


@pytest.fixture
def build(tmp_path, monkeypatch):
    (tmp_path / "uv").write_text(UV)
    (tmp_path / "uv").chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    monkeypatch.setattr("torchcompat.verify.processes._POLL", 0.002)
    monkeypatch.setenv("TORCHCOMPAT_CACHE", str(tmp_path / "cache"))

    def build(libraries, refused="nothing", reason="No solution found"):
        monkeypatch.setenv("REFUSED", refused)
        monkeypatch.setenv("REASON", reason)
        told = []
        (tmp_path / "calls").write_text("")
        assert os.path.exists(building.interpreter(stack_for("0.4"), libraries, told.append))
        return (tmp_path / "calls").read_text().splitlines(), "\n".join(told)

    return build


@needs_a_shell
def test_only_names_and_versions_reach_the_installer_and_the_stack_is_reused(build):
    libraries = {"--index-url=x": "", "a @ file:///x": "", "tqdm": "1 --pre", "SciPy": "1.2.0", "torch": "0.4.0"}
    (_, *installs), told = build(libraries)
    asked = [call.partition(" -- ")[2] for call in installs]
    assert asked == ["numpy==1.16.6", "torch==1.0.1", "pillow==6.2.2", "scipy==1.2.0", "tqdm", "setuptools"]
    assert all("--only-binary :all:" in call for call in installs)
    assert "--exclude-newer 2019-05-28" in installs[-2]
    assert "Python 3.7, torch==1.0.1" in told
    assert build(libraries) == ([], "")


@needs_a_shell
def test_what_a_pinned_library_needs_is_of_its_time(build):
    calls, told = build({"tensorboard": "2.0", "soundfile": "0.10.3"})
    asked = {call.partition(" -- ")[2]: call for call in calls}
    assert "--exclude-newer 2019-05-28" in asked["tensorboard==2.0"]
    assert "--exclude-newer-package=tensorboard=2999" in asked["tensorboard==2.0"]
    assert "soundfile==0.12.1" in asked
    assert "stands in" not in told


@needs_a_shell
def test_a_pin_that_cannot_be_had_is_named(build):
    assert "tqdm==1.0 has no wheel that fits the rest, so another" in build({"tqdm": "1.0"}, "*tqdm==1.0")[1]


@needs_a_shell
def test_a_library_without_a_wheel_is_left_out(build):
    assert "visdom has no wheel" in build({"visdom": ""}, "*visdom")[1]


@needs_a_shell
@pytest.mark.parametrize(
    ("refused", "reason", "expected"),
    [
        ("*venv*", "No interpreter found", "Python 3.7 is needed"),
        ("*-- torch==*", "No solution found", "no wheel of torch==1.0.1"),
        ("*tqdm", "Failed to fetch", "could not install tqdm"),
    ],
)
def test_a_failure_is_one_line_and_leaves_nothing(build, tmp_path, refused, reason, expected):
    with pytest.raises(UsageError, match=f"^[^\n]*{expected}.*--reference$"):
        build({"tqdm": ""}, refused, reason)
    assert list((tmp_path / "cache/stacks").iterdir()) == []


def test_without_uv(build, tmp_path, monkeypatch):
    (tmp_path / "uv").unlink()
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UsageError, match="pip install uv"):
        build({})


@pytest.mark.parametrize(("torch", "year"), list(zip(["1.0", "1.5", "1.8", "1.11", "2.1", "2.4"], range(2019, 2025))))
def test_the_known_releases_are_those_that_the_matrix_runs(torch, year):
    tested = dict(re.findall(r"(.+)==(.+)", (CHECKOUT / f"matrix/stacks/{year}.txt").read_text().lower()))
    assert known_releases(release(torch)).items() <= tested.items()


def test_a_known_release_gives_way_to_the_catalog():
    assert stack_for("1.3").specifiers["pillow"] == "==6.2.2"
    assert list(SpecifierSet(stack_for("1.4").specifiers["pillow"]).filter(["6.2.2", "7.0.0"])) == ["7.0.0"]


def test_the_reference_has_silent_shims_only_for_what_changed_before_it():
    def silent(written_for):
        return {name for name in shims_for(written_for, frozenset(BREAKS)) if BREAKS[name].kind is Kind.SILENT}

    assert silent("1.0") == silent("1.7") == silent(None) == set()
    assert "dropout-training" in silent("0.4") & shims_for("0.4", frozenset(), ["dropout-training"])
    assert not {"upsample-corners", "scheduler-numbering"} & silent("0.4")
