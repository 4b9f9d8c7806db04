"""Arithmetic on bare variables, which can run as written once they are seen to hold Python numbers."""

import ast
import copy
from typing import Any, List, Optional

from torchcompat.runtime.proofs import Proof, Scope


def unproved_variables(node: ast.AST, scope: Scope) -> Optional[List[str]]:
    """The variables to test first. None if `node` has a part, such as a call, that must not be evaluated early."""
    names = []
    pending = [node]
    while pending:
        part = pending.pop()
        if isinstance(part, ast.BinOp):
            pending += [part.left, part.right]
        elif isinstance(part, ast.AugAssign):
            pending += [part.target, part.value]
        elif isinstance(part, ast.UnaryOp):
            pending.append(part.operand)
        elif isinstance(part, ast.Name):
            names += [] if scope.proof(part) is Proof.NUMBER else [part.id]
        elif isinstance(part, ast.Call) or scope.proof(part) is not Proof.NUMBER:
            return None
    return list(dict.fromkeys(reversed(names)))


def copy_of(node: Any) -> Any:
    """Much quicker than `copy.deepcopy`, for the few kinds of node that `unproved_variables` accepts."""
    node = copy.copy(node)
    for field in ("left", "right", "operand", "target", "value"):
        if isinstance(getattr(node, field, None), ast.AST):
            setattr(node, field, copy_of(getattr(node, field)))
    return node
