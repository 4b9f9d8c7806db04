"""Find the next break before users do: whatever an older torch had and this one lacks must be accounted for."""

import fnmatch
from collections import defaultdict

import pytest

from matrix import names
from torchcompat.catalog import BREAKS

RECORDED = names.read()


def let_go():
    lines = names.FILE.with_name("names_let_go.txt").read_text().splitlines()
    entries = [line.split() for line in lines if line and not line.startswith("#")]
    return [f"{namespace}.{member}" for namespace, *members in entries for member in members]


def gone():
    installed = names.order(names.installed_release())
    older = defaultdict(set)
    for name, releases in RECORDED.items():
        if min(map(names.order, releases)) < installed:
            namespace, _, member = name.rpartition(".")
            older[namespace].add(member)
    for namespace, members in older.items():
        owner = names.find(namespace)
        yield from (f"{namespace}.{name}" for name in members - names.submodules(owner) if not hasattr(owner, name))


@pytest.mark.filterwarnings("ignore:.*deprecated")
def test_every_name_that_is_gone_has_a_record_or_a_reason():
    unknown = set(gone()) - {rule.target for record in BREAKS.values() for rule in record.rules}
    for pattern in let_go():
        unknown -= set(fnmatch.filter(unknown, pattern))
    assert not unknown, "add these to the catalog or to matrix/names_let_go.txt: " + " ".join(sorted(unknown))


def test_every_reason_is_for_a_name_that_torch_had():
    assert [pattern for pattern in let_go() if pattern not in RECORDED and not fnmatch.filter(RECORDED, pattern)] == []


def test_a_name_can_come_and_go(tmp_path):
    recorded = {"torch.kept": {"1.0", "1.2", "1.10", "2.0"}, "torch.nn.back": {"1.0", "1.10", "2.0"}}
    names.write(recorded, tmp_path / "names.txt")
    assert "torch.nn 1.0,1.10-2.0 back" in (tmp_path / "names.txt").read_text()
    assert names.read(tmp_path / "names.txt") == recorded
