"""The catalog as a run stores it."""

import shutil
import sys
from pathlib import Path

from tests.runtime.projects import OLD, call, printed, write
from tests.test_layers import GRAPH, PACKAGE
from torchcompat.catalog import RECORDS
from torchcompat.catalog._snapshot import Snapshot, folders


def test_the_records_come_back_whole(tmp_path, monkeypatch):
    def fields(rule):
        return type(rule), rule.when, rule.edit, vars(rule)

    monkeypatch.setenv("TORCHCOMPAT_CACHE", str(tmp_path))
    assert Snapshot().load() is None
    Snapshot().store(RECORDS)
    loaded = Snapshot().load()
    assert [each._replace(rules=()) for each in loaded] == [each._replace(rules=()) for each in RECORDS]
    assert [list(map(fields, each.rules)) for each in loaded] == [list(map(fields, each.rules)) for each in RECORDS]


def test_every_module_that_the_catalog_imports_is_watched():
    modules = [name for name in GRAPH if name.startswith("torchcompat.catalog")]
    for name in modules:  # which grows
        modules += GRAPH[name].difference(modules)
    paths = (PACKAGE.parent.joinpath(*name.split(".")) for name in modules)
    assert {path if path.is_dir() else path.parent for path in paths} <= set(map(Path, folders()))


def test_a_second_run_imports_no_records_until_one_is_edited(tmp_path, monkeypatch):
    monkeypatch.setenv("TORCHCOMPAT_CACHE", str(tmp_path / "cache"))
    shutil.copytree(PACKAGE, tmp_path / "torchcompat")  # which `python -m` finds first
    script = """
        import gc, sys
        from torchcompat.catalog import BREAKS
        print("torchcompat.catalog.torch" in sys.modules, BREAKS["max-ties"].summary[:3], gc.isenabled())
    """
    write(tmp_path, {"app/main.py": script})
    assert printed(call([*OLD, "app/main.py"], tmp_path)) == ["True max True"]
    assert printed(call([*OLD, "--", sys.executable, "app/main.py"], tmp_path)) == ["False max True"]
    ties = tmp_path / "torchcompat/catalog/torch/tensor/ties.py"
    ties.write_text(ties.read_text().replace('summary="max', 'summary="new'))
    assert printed(call([*OLD, "app/main.py"], tmp_path)) == ["True new True"]
