"""Hold every record of the catalog to its cases, on the releases that are installed."""

import json
import os
import re

import pytest
import torch

from tests.cases import FOLDER, cases_of, differences, parameter
from torchcompat import versions
from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.legacy.torch._cpu_vendor import is_intel
from torchcompat.runtime.shims.shim import is_needed

EMULATED = [record.id for record in BREAKS.values() if record.kind is not Kind.EXPLAINED]
EXPLAINED = [record.id for record in BREAKS.values() if record.kind is Kind.EXPLAINED and cases_of(record.id)]


def runnable_cases(record):
    cases = cases_of(record.id)
    assert cases, f"{record.id} has no case"
    runnable = [case for case in cases if not obstacle(case)]
    if not runnable:
        pytest.skip(obstacle(cases[0]))
    return runnable


def obstacle(case):
    """The promise runs forwards: code written for a later torch than this one is not expected to work."""
    if not versions.at_least("torch", case.written_for):
        return "written for a later torch"
    if os.name == "nt" and case.needs_forks:
        return "its workers must be forks"
    if case.needs_gpu and not torch.cuda.is_available():
        return "the break shows only on a GPU"
    if case.needs_amd and is_intel():
        return "the break does not show on Intel's processors"
    if case.id in ("cpu", "as-gpu") and torch.cuda.is_available():
        return "the break shows only without a GPU"
    return ""


def is_explained(record, run):
    return any(re.search(error, run.stderr) for error in record.errors)


def test_every_case_has_a_record():
    assert {script.parent.name for script in FOLDER.glob("*/*.py")} <= set(BREAKS)


@pytest.mark.parametrize("shim", [parameter(shim, cases_of(shim)) for shim in EMULATED])
def test_shim_gives_back_what_the_old_release_printed(shim, zygote, tmp_path_factory):
    record = BREAKS[shim]
    broken, reported = [], set()
    for case in runnable_cases(record):
        report = tmp_path_factory.mktemp("report") / "report.json"
        script = case.copy_to(tmp_path_factory.mktemp("project"))
        run = zygote.run(*case.flags, "--report", report, script, cwd=tmp_path_factory.mktemp("with"))
        assert run.returncode == 0, f"{case}\n{run.stderr}"
        assert not differences(run.stdout, case.expected), case
        reported.update(effect["id"] for effect in json.loads(report.read_text())["effects"])

        flags = [flag for flag in case.flags if flag != f"--{shim}"]
        run = zygote.run(*flags, "--without", shim, "--quiet", script, cwd=tmp_path_factory.mktemp("without"))
        if run.returncode:
            assert is_explained(record, run), f"{case} dies of an error that the record lacks\n{run.stderr}"
        if run.returncode or differences(run.stdout, case.expected):
            broken.append(str(case))

    if is_needed(record):
        assert broken, f"no case shows the break, so it came after {record.since}"
        assert shim in reported
    else:
        assert not broken, f"the break came before {record.since}"


@pytest.mark.parametrize("shim", [parameter(shim, cases_of(shim)) for shim in EXPLAINED])
def test_explained_break_is_not_hidden(shim, zygote, tmp_path, tmp_path_factory):
    record = BREAKS[shim]
    broken = []
    for case in runnable_cases(record):
        script = case.copy_to(tmp_path_factory.mktemp("project"))
        run = zygote.run(*case.flags, *["--quiet"] * (not record.is_only_named), script, cwd=tmp_path)
        if record.is_only_named:
            assert bool(re.search(rf"not as it was \(.*\.py:\d+\): .*\({shim}\)", run.stderr)) == is_needed(record)
        if run.returncode:
            assert is_explained(record, run), f"{case} dies of an error that the record lacks\n{run.stderr}"
        if run.returncode or (case.script.with_suffix(".out").exists() and differences(run.stdout, case.expected)):
            broken.append(str(case))
    assert bool(broken) == is_needed(record), broken
