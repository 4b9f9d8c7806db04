"""Names that left torch."""

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, MissingModule

_HELPERS = "torchcompat.legacy.helpers"

# The module lost these one by one before it went itself.
_SIX = """
    FileNotFoundError PY2 PY3 PY37 StringIO bind_method builtins container_abcs exec_ get_function_from_type imap inf
    int_classes istuple nan queue raise_from string_classes with_metaclass
"""

RECORDS = (
    Break(
        id="torch-six",
        kind=Kind.LOUD,
        library="torch",
        since="1.6",
        summary="`torch._six` lost its names, and is gone from 2.0",
        explanation=(
            "It was torch's private bridge between Python 2 and 3, and came into other code with copies of torch's "
            "collate function and samplers. Each of its names has a plain spelling in Python 3."
        ),
        before="from torch._six import container_abcs, string_classes",
        after="import collections.abc as container_abcs\nstring_classes = (str, bytes)",
        rules=(
            MissingModule("torch._six"),
            *(Missing(f"torch._six.{name}", f"torchcompat.legacy.six:{name}") for name in _SIX.split()),
        ),
        errors=(
            r"No module named 'torch\._six'",
            r"cannot import name '\w+' from 'torch\._six'",
            r"module 'torch\._six' has no attribute",
            r"module 'torch' has no attribute '_six'",
        ),
    ),
    Break(
        id="torch-accumulate",
        kind=Kind.LOUD,
        library="torch",
        since="2.3",
        summary="`torch._utils._accumulate` is gone",
        explanation="It gave running totals on Python 2, and came into other code with copies of `random_split`.",
        before="from torch._utils import _accumulate",
        after="from itertools import accumulate as _accumulate",
        rules=(Missing("torch._utils._accumulate", f"{_HELPERS}:accumulate"),),
        errors=(r"(cannot import name|has no attribute) '_accumulate'",),
    ),
)
