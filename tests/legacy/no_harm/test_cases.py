"""Each shim leaves alone the calls next to the one that it is for."""

import pytest

from tests.legacy.no_harm.cases import FILES, harm, observe, read
from tests.legacy.no_harm.observing import WRAPPING
from torchcompat import settings, versions
from torchcompat.catalog import BREAKS, RECORDS
from torchcompat.catalog.record import Kind
from torchcompat.catalog.rules import Setting
from torchcompat.runtime.shims.shim import is_needed

# Loud records that wrap only what is gone, or is there only to raise: no call of it works without the shim.
NO_VALID_CALL = """
    argparse-nested-groups cholesky-qr configparser-names fft-functions gels lapack-names linalg-solvers loader-next
    numpy-methods pillow-text-size plateau-is-better scipy-rotation-dcm solve stdlib-methods symeig tensorflow-summaries
"""


def can_change_working_code(record):
    wraps = any(isinstance(rule, (*WRAPPING, Setting)) and rule.use for rule in record.rules)
    return record.kind is Kind.SILENT or (record.kind is Kind.LOUD and wraps)


def test_every_shim_that_can_change_working_code_has_a_case():
    covered = {case.record for file in FILES for case in read(file)[1]}
    lacking = [record for record in RECORDS if can_change_working_code(record) and record.id not in covered]
    assert sorted(record.id for record in lacking) == NO_VALID_CALL.split()
    assert {record.kind for record in lacking} == {Kind.LOUD}


def parameter(file):
    return pytest.param(file, id=file.stem, marks=[pytest.mark.slow] * read(file)[0].startswith("# slow"))


@pytest.mark.parametrize("file", list(map(parameter, FILES)))
def test_cases_are_the_same_with_the_shims(file, zygote, tmp_path):
    imports, cases = read(file)
    cases = [case for case in cases if case.is_runnable]
    plain = observe(zygote, tmp_path / "plain", imports, cases)
    misfits = [case for case in cases if bool(plain[case]["error"]) != case.is_marked("raises")]
    # An earlier release lacks what some cases use, or accepts what others expect it to refuse.
    is_newest = versions.at_least("torch", versions.NEWEST_TORCH)
    faults = [f"{case}\n    in plain Python: {plain[case]['message'] or 'no error'}" for case in misfits if is_newest]
    needed = {case.record for case in cases if is_needed(BREAKS[case.record])}
    cases = [case for case in cases if case not in misfits]
    faults += [f"[{record}] no case runs on this release" for record in needed - {case.record for case in cases}]

    for version in sorted({case.written_for for case in cases}):
        batch = [case for case in cases if case.written_for == version]
        off = {case.record for case in batch} - settings.resolve(tmp_path / "plain", version).shims
        faults += [f"[{record}] it is off for torch {version}" for record in off]
        for case, shimmed in observe(zygote, tmp_path / version, imports, batch, version).items():
            is_vacuous = case.record in needed and not shimmed["reached"]
            fault = harm(case, plain[case], shimmed) or "it does not pass through its shim" * is_vacuous
            faults += [f"{case}\n    {fault}"] * bool(fault)
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)
