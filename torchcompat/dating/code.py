"""Moved to `source.code`."""

from torchcompat.source.code import Code

__all__ = ["Code"]
