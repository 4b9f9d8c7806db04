"""`check` finds each record in its own case, unless the record says that only a run can show it."""

import pytest

from tests.cases import cases_of
from tests.findings.support import found
from torchcompat.catalog import BREAKS
from torchcompat.catalog._conditions import only_in_a_run
from torchcompat.catalog.rules import CppPattern
from torchcompat.findings.search import Search
from torchcompat.source.reading import read


def is_visible(record):
    """Rules for C++ are tested in test_cpp.py."""
    return any(rule.when is not only_in_a_run and not isinstance(rule, CppPattern) for rule in record.rules)


@pytest.mark.parametrize("name", [record.id for record in BREAKS.values() if is_visible(record)])
def test_check_finds_the_record_in_its_own_case(name):
    """If this fails, give a rule a `when` that holds in a case, or mark them all `when=only_in_a_run`."""
    if BREAKS[name].runs_code:  # only the file that is loaded can tell
        assert any(Search(read(case.script), {name}).unseen() for case in cases_of(name))
    elif cases_of(name):
        assert any(Search(read(case.script), {name}).findings() for case in cases_of(name))
    else:
        assert name in found(BREAKS[name].before)
