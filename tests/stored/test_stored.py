"""What users stored with a released torchcompat still opens, and means what it meant. See write.py."""

import json
import pickle
import shutil
from pathlib import Path

import pytest

from tests.cases import differences
from tests.stored import write
from torchcompat import cli, settings, versions
from torchcompat.catalog import BREAKS, rules
from torchcompat.runtime import report
from torchcompat.runtime.shims.shim import select
from torchcompat.trace import reader

STORED = Path(__file__).parent / "0.1.0"


def unpickled(name):
    return pickle.loads((STORED / name).read_bytes())


@pytest.fixture
def project(tmp_path, monkeypatch):
    shutil.copytree(str(STORED / "project"), str(tmp_path / "project"))
    monkeypatch.chdir(tmp_path / "project")
    return Path.cwd()


@pytest.mark.parametrize("name", unpickled("schedulers.pickle"))
def test_scheduler_goes_on_with_the_same_rates(name):
    stored, rates = unpickled("schedulers.pickle")[name]
    assert write.rates(pickle.loads(stored), 3) == pytest.approx(rates)


@pytest.mark.parametrize("name", unpickled("loaders.pickle"))
def test_loader_gives_the_same_batches(name):
    stored, batches = unpickled("loaders.pickle")[name]
    assert write.batches(pickle.loads(stored)) == batches


def test_stand_ins_load_by_their_old_paths():
    references = json.loads((STORED / "references.json").read_text())
    if not versions.at_least("scikit-image", "0.16"):  # these need its `metrics`, and always did
        references = [text for text in references if "scikit_image" not in text]
    assert [pickle.loads(text.encode()).__name__ for text in references] == [text.split()[1] for text in references]


def test_wrappers_stack_in_the_same_order():
    shims = select(BREAKS, rules.Rule)
    for target, ids in json.loads((STORED / "stacking.json").read_text()).items():
        order = dict.fromkeys(shim.record.id for shim in shims if shim.rule.target == target)
        assert [name for name in order if name in ids.split()] == [name for name in ids.split() if name in order]
        assert len(order) > 1, target


def test_trace_opens(project):
    assert len(reader.read("trace.jsonl").steps) == 3
    assert cli.main(["diff", "trace.jsonl", "trace.jsonl"]) == 0


def test_report_opens(project):
    assert report.read("report.json")["effects"] == [{"id": "scalar-index", "file": "train.py", "line": 15}]


def test_section_is_read(project):
    assert settings.resolve(project / "train.py").written_for == "1.0"


def test_json_of_check_keeps_its_fields(project, capsys):
    cli.main(["check", "--format", "json", "train.py"])
    now, then = json.loads(capsys.readouterr().out), json.loads(Path("check.json").read_text())
    assert now["format"] == then["format"]
    assert set(now) >= set(then)
    assert all(set(finding) >= set(then["findings"][0]) for finding in now["findings"])
    assert {finding["id"] for finding in now["findings"]} >= {finding["id"] for finding in then["findings"]}


def test_file_that_fix_edited_gives_the_old_numbers(project, zygote):
    run = zygote.python("fixed.py", cwd=project)
    assert run.returncode == 0, run.stderr
    assert not differences(run.stdout, Path("train.out").read_text())
