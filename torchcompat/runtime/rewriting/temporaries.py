"""The hidden variables in which rewritten code keeps an operand while it tests it."""

import ast
import contextlib
import sys
from typing import Iterator, List

from torchcompat.runtime.rewriting import nodes
from torchcompat.runtime.rewriting.nodes import at

_CAN_ASSIGN_INLINE = sys.version_info >= (3, 8)
_DEEPEST = 40  # the tests make the tree deeper, and the compiler's own stack has a limit


class Temporaries:
    """Those of one scope. An operand's are free again once it is evaluated, so `depth` numbers them."""

    def __init__(self, *, allowed: bool) -> None:
        self.allowed = allowed
        self.depth = 0
        self.used: List[str] = []

    @property
    def allowed_inline(self) -> bool:
        return self.allowed and _CAN_ASSIGN_INLINE and self.depth < _DEEPEST

    @contextlib.contextmanager
    def reserve(self, count: int) -> Iterator[None]:
        self.depth += count
        yield
        self.depth -= count

    def name(self, offset: int = 0) -> str:
        name = f"__torchcompat_{self.depth + offset}__"
        if name not in self.used:
            self.used.append(name)
        return name

    def deleted_after(self, loop: ast.stmt) -> ast.stmt:
        """For a loop at a module's top level, where the temporaries are globals."""
        if not self.used:
            return loop
        ending = [nodes.assign(name, nodes.constant(None, loop), loop) for name in self.used]
        return at(loop, ast.Try([loop], [], [], [*ending, nodes.delete(self.used, loop)]))
