"""`run --report`, then `fix --report`, and then plain Python prints what the old release printed."""

import os

import pytest

from tests.cases import cases_of, differences
from tests.findings.samples import SAMPLES
from tests.fixing.support import needs_python_38
from torchcompat import versions
from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.cli import main
from torchcompat.legacy.torch._cpu_vendor import is_intel

pytestmark = [needs_python_38, pytest.mark.slow]

_EMULATED = [record.id for record in BREAKS.values() if record.kind in (Kind.SILENT, Kind.LOUD)]
# A case with flags of its own, such as --cpu, needs `run` for good; and one passes `async` by a string.
_PLAIN = [case for shim in _EMULATED for case in cases_of(shim) if len(case.flags) == 2 and not case.needs_gpu]
_PLAIN = [case for case in _PLAIN if not (case.needs_amd and is_intel())]
_FIXABLE = [case for case in _PLAIN if str(case) != "async-keyword/forms"]
_EVERY_FORM = ("integer-division/forms", "zero-grad/modules_and_subclasses", "row-edit/forms")
# All of them take minutes.
CASES = [
    case
    for case in _FIXABLE
    if os.environ.get("TORCHCOMPAT_ALL_CASES") or case.script.stem in SAMPLES or str(case) in _EVERY_FORM
]


@pytest.mark.parametrize("case", CASES, ids=str)
def test_fixed_case_prints_the_old_output_under_plain_python(case, zygote, tmp_path, tmp_path_factory, capsys):
    if not versions.at_least("torch", case.written_for):
        pytest.skip("written for a later torch")
    script, report = case.copy_to(tmp_path), tmp_path / "report.json"
    run = zygote.run(*case.flags, "--report", report, script, cwd=tmp_path_factory.mktemp("run"))
    assert run.returncode == 0, run.stderr

    main(["fix", str(script.parent), "--report", str(report)])
    said, fixed = capsys.readouterr().out, script.read_text("utf-8")
    plain = zygote.python(script, cwd=tmp_path_factory.mktemp("plain"))
    assert plain.returncode == 0, f"{said}\n{fixed}\n{plain.stderr}"
    assert not differences(plain.stdout, case.expected), f"{said}\n{fixed}"

    main(["fix", str(script), *case.flags])
    assert script.read_text("utf-8") == fixed
