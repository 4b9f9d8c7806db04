"""Shorthand for the rules of a torch function together with its method."""

from typing import Optional, Tuple

from torchcompat.catalog import _conditions
from torchcompat.catalog.rules import Missing, Operator, RewrittenMethod, Rule, When, Wrapped

CANNOT_CAST = r"result type (Float|Double) can't be cast to the desired output type (Long|Int|Short|Char|Byte|long|int)"


def calls(names: str, use: str, when: Optional[When]) -> Tuple[Rule, ...]:
    """Each as a function of `torch` and as a method."""
    return tuple(
        rule for name in names.split() for rule in (Wrapped(f"torch.{name}", use, when=when), *methods(name, use, when))
    )


def methods(names: str, use: str, when: Optional[When]) -> Tuple[Rule, ...]:
    return tuple(RewrittenMethod(f"torch.Tensor.{name}", use, when=when) for name in names.split())


def operators(signs: str, use: str, when: When) -> Tuple[Rule, ...]:
    return tuple(Operator(sign, use, when=when) for sign in signs.split())


def gone(names: str) -> Tuple[Rule, ...]:
    """Functions that are gone along with their methods."""
    return (
        *(Missing(f"torch.{name}", f":{name}") for name in names.split()),
        *(
            RewrittenMethod(f"torch.Tensor.{name}", f":{name}_instead", when=_conditions.is_called)
            for name in names.split()
        ),
    )


def changed(name: str, wrapper: str, when: When = _conditions.is_used) -> Tuple[Rule, ...]:
    """A function and its method."""
    return Wrapped(f"torch.{name}", wrapper, when=when), RewrittenMethod(
        f"torch.Tensor.{name}", wrapper, when=lambda site: site.receiver.tensor and when(site)
    )
