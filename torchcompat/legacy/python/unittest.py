"""The removed aliases of unittest's assertions."""

import unittest
from typing import Any, Mapping


def alias(name: str) -> Any:
    """`TestCase`'s own method, as before, and not what a subclass has under that name."""
    return getattr(unittest.TestCase, name)


def contains_subset(self: Any, subset: Mapping[Any, Any], dictionary: Mapping[Any, Any], msg: Any = None) -> None:
    self.assertDictEqual(dict(subset), {key: dictionary[key] for key in subset if key in dictionary}, msg)
