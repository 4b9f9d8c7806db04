"""What calls did on an old release, kept from run to run in a file for each name."""

import ast
import contextlib
import hashlib
import os
import pickle
from pathlib import Path

import numpy
import PIL
import torch
import torchvision

from matrix.census import inputs, outcomes


class Cache:
    def __init__(self, home):
        # Named after all that an outcome depends on, apart from its call.
        sources = [ast.dump(ast.parse(Path(module.__file__).read_text())) for module in (inputs, outcomes)]
        releases = [module.__version__ for module in (torch, torchvision, numpy, PIL)]
        digest = hashlib.sha256(repr(sources + releases).encode()).hexdigest()[:12]
        self._folder = Path(home, f"torch-{torch.__version__}-{digest}")
        self._folder.mkdir(parents=True, exist_ok=True)

    @contextlib.contextmanager
    def of(self, name):
        """A dictionary from calls to outcomes. What is added to it is saved."""
        file = self._folder / f"{name}.pickle"
        known = pickle.loads(file.read_bytes()) if file.exists() else {}
        count = len(known)
        yield known
        if len(known) > count:
            unfinished = file.with_suffix(f".{os.getpid()}")
            unfinished.write_bytes(pickle.dumps(known, protocol=4))
            unfinished.replace(file)
