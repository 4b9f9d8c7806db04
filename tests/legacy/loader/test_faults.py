import json

import pytest

from matrix.loaders import faults


@pytest.mark.parametrize(("name", "fault"), faults.PAIRS)
def test_fault_ends_with_its_cause_and_leaves_nothing(name, fault, zygote, tmp_path):
    run = zygote.python(faults.__file__, name, fault, cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    outcome = json.loads(run.stdout)
    assert not faults.complaints(fault, outcome), outcome["stderr"]
