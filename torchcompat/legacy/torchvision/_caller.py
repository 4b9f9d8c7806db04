"""What the code that called a shim does with its result."""

import dis
import functools
from types import CodeType

from torchcompat import frames


def drops_result() -> bool:
    """Whether the call is a statement of its own."""
    frame = frames.caller()
    return frame is not None and _next_instruction(frame.f_code, frame.f_lasti) == "POP_TOP"


@functools.lru_cache(maxsize=256)
def _next_instruction(code: CodeType, offset: int) -> str:
    return next((instruction.opname for instruction in dis.get_instructions(code) if instruction.offset > offset), "")
