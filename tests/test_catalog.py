"""What every record must satisfy. tests/test_cases.py holds them to the old releases."""

import ast
import json
import re
from collections import Counter
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest

import torchcompat
from tests.runtime.projects import printed
from tests.snippet_samples import NOT_RUN
from torchcompat import dataloader, lr_scheduler, tensors, versions
from torchcompat.catalog import BREAKS, RECORDS
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, MissingModule
from torchcompat.libraries import LIBRARIES
from torchcompat.runtime.shims.shim import Shim, is_needed

PACKAGE = Path(torchcompat.__file__).parent
# Names that are younger than their record's `since`, with the release that brought them.
BORN_LATER = {"BoolTensor": "1.1", "_get_image_size": "0.8", "_get_image_num_channels": "0.8"}


def test_ids_are_unique_and_plain():
    assert [name for name, count in Counter(record.id for record in RECORDS).items() if count > 1] == []
    assert [name for name in BREAKS if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name)] == []


def test_every_file_of_the_catalog_belongs_to_a_library():
    entries = {path.stem for path in (PACKAGE / "catalog").iterdir() if not path.name.startswith("_")}
    assert entries - {"record", "rules"} == {row.catalog for row in LIBRARIES.values() if row.catalog}


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.slow
def test_every_use_resolves(library):
    """In the releases that need the shim, since a stand-in may be built on what came with the change."""
    for record in RECORDS:
        if record.library == library and is_needed(record):
            for rule in record.rules:
                if not versions.at_least(library, BORN_LATER.get(rule.target.rpartition(".")[2], "0")):
                    continue  # neither it nor its stand-in existed yet
                if isinstance(rule, (Missing, MissingModule)) and is_still_there(rule.target):
                    continue  # it went later than the record's other names
                if rule.use and (not rule.use.startswith("torchcompat.") or has_library_of(rule.use)):
                    Shim(record, rule).implementation()


def is_still_there(dotted):
    module, _, name = dotted.rpartition(".")
    try:
        return bool(module and hasattr(import_module(module), name)) or bool(import_module(dotted))
    except ImportError:
        return False


def has_library_of(use):
    folder = use.partition(":")[0].split(".")[2:3]
    return all(find_spec(row.module) for row in LIBRARIES.values() if [row.catalog] == folder)


def test_an_emulated_break_has_an_implementation_and_an_explained_one_has_none():
    assert [record.id for record in RECORDS if record.kind is not Kind.EXPLAINED and not record.rules] == []
    explained = [record for record in RECORDS if record.kind is Kind.EXPLAINED]
    assert [record.id for record in explained if any(rule.use for rule in record.rules) != record.is_only_named] == []


def test_a_silent_break_of_another_library_can_be_dated():
    silent = [record for record in RECORDS if record.kind is Kind.SILENT and record.library != "torch"]
    silent += [record for record in RECORDS if record.is_only_named]
    silent = [record for record in silent if not record.is_for_python2]  # which has evidence of its own
    assert [record.id for record in silent if record.since not in LIBRARIES[record.library].torch_of] == []


def test_errors_are_patterns_that_do_not_match_everything():
    assert [record.id for record in RECORDS for error in record.errors if re.search(error, "RuntimeError: ")] == []


def test_effects_are_noted_under_the_ids_of_records():
    noted = set()
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "note":
                first = node.args[:1]  # a probe's note begins with its kind, and no id
                noted.update(ast.literal_eval(each) for each in first if type(each).__name__ in ("Constant", "Str"))
    assert noted and noted <= set(BREAKS)


@pytest.mark.parametrize("module", [dataloader, lr_scheduler, tensors], ids=lambda module: module.__name__)
def test_public_classes_pickle_under_their_public_module(module):
    classes = [value for value in map(vars(module).get, module.__all__) if isinstance(value, type)]
    private = [cls for cls in classes if cls.__module__.startswith(("torchcompat.legacy", "torchcompat.tensors."))]
    assert private == []


@pytest.mark.skipif(not versions.at_least("torch", versions.NEWEST_TORCH), reason="the snippets are for today's torch")
@pytest.mark.slow
def test_the_advice_of_each_record_runs(zygote, tmp_path):
    """A name that a snippet does not define needs a value in tests/snippet_samples.py."""
    errors = json.loads(printed(zygote.python(Path(__file__).with_name("snippets.py"), cwd=tmp_path))[-1])
    assert {name: error for name, error in errors.items() if name not in NOT_RUN} == {}
    assert [name for name in NOT_RUN if name not in errors and NOT_RUN[name] != "needs a GPU"] == []


def test_no_record_has_a_class_that_the_snapshot_would_lose():
    assert Break.__subclasses__() == []
    assert BREAKS["version-tests"].torch_since == versions.NEWEST_TORCH
