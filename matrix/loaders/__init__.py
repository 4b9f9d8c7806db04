"""A multi-scale loader of each generation, with the imports of its time, and the way to move one to torchcompat."""

import importlib
import re
import sys
from pathlib import Path
from types import SimpleNamespace

FOLDER = Path(__file__).resolve().parent
GENERATIONS = ("0.3.0", "0.3.1", "0.4", "1.0", "1.1")
LOADERS = (*GENERATIONS, "MSDataLoader")

_OLD_HOME = re.compile(r"^from torch\.(?:_C|utils\.data(?:\.dataloader)?)\b", re.MULTILINE)


def source_file(generation):
    return FOLDER / f"for_{generation.replace('.', '_')}.py"


def change_imports(folder):
    """Put a copy of each loader on the path, in `folder`, with nothing changed but its import lines."""
    for generation in GENERATIONS:
        original = source_file(generation)
        Path(folder, original.name).write_text(_OLD_HOME.sub("from torchcompat.dataloader", original.read_text()))
    sys.path.insert(0, str(folder))


def make_loader(name, dataset, workers=2, scales=(2,), **options):
    """One of `LOADERS`, after `change_imports`."""
    if name == "MSDataLoader":
        loader_class = importlib.import_module("torchcompat.dataloader").MSDataLoader
    else:
        loader_class = importlib.import_module(source_file(name).stem).ScaleLoader
    return loader_class(SimpleNamespace(n_threads=workers, scale=scales), dataset, **options)
