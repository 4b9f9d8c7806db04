"""Public classes and functions report their public module, so that pickles don't name a file that may move."""

from typing import Any, Dict


def claim(namespace: Dict[str, Any]) -> None:
    """Make the module with this namespace the home of the classes and functions of ours in its `__all__`."""
    for name in namespace["__all__"]:
        value = namespace[name]
        if getattr(value, "__name__", "") == name and getattr(value, "__module__", "").startswith("torchcompat."):
            value.__module__ = namespace["__name__"]
