import itertools
import json

import pytest

from matrix.loaders import faults

pytestmark = pytest.mark.slow

# These take another course in each generation. The rest are dealt out in turn; scripts/soak_loaders.py runs every pair.
FOR_EVERY_LOADER = ("killed", "stuck", "dies-writing", "unpicklable-batch", "ctrl-c", "parent-killed", "dropped")
TURNS = dict(zip(faults.FAULTS, itertools.cycle(faults.LOADERS)))
PAIRS = [(name, fault) for name, fault in faults.PAIRS if fault in FOR_EVERY_LOADER or TURNS[fault] == name]


def test_no_fault_is_left_out():
    assert {fault for _, fault in PAIRS} == set(faults.FAULTS)


@pytest.mark.parametrize(("name", "fault"), PAIRS)
def test_fault_ends_with_its_cause_and_leaves_nothing(name, fault, zygote, tmp_path):
    run = zygote.python(faults.__file__, name, fault, cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    outcome = json.loads(run.stdout)
    assert not faults.complaints(fault, outcome), outcome["stderr"]
