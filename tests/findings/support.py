from textwrap import dedent

from torchcompat.catalog import BREAKS, PYTHON2
from torchcompat.catalog.record import Kind
from torchcompat.findings.search import Search
from torchcompat.source.reading import Source

IMPORTS = "import random, torch, numpy as np, torch.nn as nn, torch.nn.functional as F\n"
EVERY_ID = frozenset(record.id for record in BREAKS.values() if record.kind is not Kind.OPTIONAL) - PYTHON2
EVERY_ID |= {"python2-names"}


def found(code, written_for="0.1"):
    """The ids of all that is found in `code`, whichever torch it was written for."""
    source = Source((IMPORTS + dedent(code)).encode())
    return [finding.record.id for finding in Search(source, EVERY_ID, written_for).findings()]
