"""The names of `torch._six`, as they were on Python 3."""

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, MissingModule, Rename

# The module lost these one by one before it went itself.
_SIX = """
    FileNotFoundError PY2 PY3 PY37 StringIO bind_method builtins container_abcs exec_ get_function_from_type imap inf
    int_classes istuple nan queue raise_from string_classes with_metaclass
"""
_PLAIN_SIX = {"container_abcs": Rename("collections.abc"), "inf": Rename("math.inf"), "nan": Rename("math.nan")}


RECORDS = (
    Break(
        id="torch-six",
        kind=Kind.LOUD,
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
            *(Missing(f"torch._six.{name}", f":{name}", edit=_PLAIN_SIX.get(name)) for name in _SIX.split()),
        ),
        errors=(
            r"No module named 'torch\._six'",
            r"cannot import name '\w+' from 'torch\._six'",
            r"module 'torch\._six' has no attribute",
            r"module 'torch' has no attribute '_six'",
        ),
    ),
)
