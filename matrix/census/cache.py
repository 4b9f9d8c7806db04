"""What calls did on an old release, kept from run to run."""

import ast
import hashlib
import pickle
from pathlib import Path

import numpy
import PIL
import torch
import torchvision

from matrix.census import inputs, outcomes


class Cache(dict):
    """Each call's pickled outcome, or None if it was refused. Written as it grows, so a crash loses nothing."""

    def __init__(self, folder):
        # Named after all that an outcome depends on, apart from its call.
        sources = [ast.dump(ast.parse(Path(module.__file__).read_text())) for module in (inputs, outcomes)]
        releases = [module.__version__ for module in (torch, torchvision, numpy, PIL)]
        digest = hashlib.sha256(repr(sources + releases).encode()).hexdigest()[:12]
        self._path = Path(folder, f"{torch.__version__}-{digest}")
        self._appending = self._path.open("ab", buffering=0)
        self._read = 0

    def add(self, call, outcome):
        self[call] = None if "error" in outcome else pickle.dumps(outcome, protocol=4)
        self._appending.write(pickle.dumps((call, self[call]), protocol=4))

    def refresh(self):
        """Read what other processes have added."""
        with self._path.open("rb") as file:
            file.seek(self._read)
            while file.peek(1):
                self.update([pickle.load(file)])
            self._read = file.tell()
