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

# What the modules of these stand-ins import, and always did.
NEEDED = {
    "scikit_image": ("scikit-image", "0.16"),
    ".skimage.": ("scikit-image", "0.16"),
    ".librosa": ("librosa", "0"),
    ".opencv.": ("opencv-python", "0"),
    ".pandas.": ("pandas", "0"),
    ".sklearn.": ("scikit-learn", "0"),
}


@pytest.fixture(params=["0.1.0", "0.2.0"])
def stored(request):
    return Path(__file__).parent / request.param


@pytest.fixture
def project(stored, tmp_path, monkeypatch):
    shutil.copytree(str(stored / "project"), str(tmp_path / "project"))
    monkeypatch.chdir(tmp_path / "project")
    return Path.cwd()


def test_schedulers_go_on_with_the_same_rates(stored):
    for name, (data, rates) in pickle.loads((stored / "schedulers.pickle").read_bytes()).items():
        assert write.rates(pickle.loads(data), 3) == pytest.approx(rates), name


def test_loaders_give_the_same_batches(stored):
    for name, (data, batches) in pickle.loads((stored / "loaders.pickle").read_bytes()).items():
        assert write.batches(pickle.loads(data)) == batches, name


def test_stand_ins_load_by_their_old_paths(stored):
    for text in json.loads((stored / "references.json").read_text()):
        needs = (release for part, release in NEEDED.items() if part in text)
        if all(versions.at_least(*release) for release in needs):
            assert pickle.loads(text.encode()).__name__ == text.split()[1]


def test_wrappers_stack_in_the_same_order(stored):
    shims = select(BREAKS, rules.Rule)
    for target, ids in json.loads((stored / "stacking.json").read_text()).items():
        ids = ids.replace("torchvision-crop-turn", "")  # no release needed it together with the one outside it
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
