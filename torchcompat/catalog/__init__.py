"""One record for each break, in a file for each topic. Reading it imports no torch."""

from importlib import import_module
from typing import Dict

from torchcompat.catalog.record import Break

# Where wrappers stack on one name, the earlier record's is the outer one.
_TOPICS = (
    "loaders",
    "schedulers",
    "optimizers",
    "arithmetic",
    "tensors",
    "training",
    "layers",
    "dropout",
    "losses",
    "gradients",
    "numerics",
    "internals",
    "devices",
    "pickles",
    "arrays",
    "images",
    "vision",
    "augmentation",
    "python",
    "explained",
)

BREAKS: Dict[str, Break] = {
    record.id: record for topic in _TOPICS for record in import_module(f"{__name__}.{topic}").RECORDS
}
