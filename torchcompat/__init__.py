"""Run old PyTorch code on any torch from 1.0 on, and get the numbers it gave then.

Importing this package imports no torch and changes nothing.
"""

import sys
from typing import Any, Optional, Sequence, Tuple

__all__ = ["__version__", "install"]
__version__ = "0.3.0"


def install(
    *,
    written_for: Optional[str] = None,
    roots: Sequence[str] = (),
    with_: Sequence[str] = (),
    without: Sequence[str] = (),
    cpu: bool = False,
    as_gpu: bool = False,
    trust_pickles: bool = False,
    report: Optional[str] = None,
    quiet: bool = False,
    seed: Optional[int] = None,
    trace: Optional[str] = None,
    steps: Optional[int] = None,
) -> None:
    """Do what `torchcompat run` does, for all that is imported or started from now on.

    The arguments are that command's options. A wrong one raises ValueError. A second call changes nothing.
    """
    from torchcompat.runtime import installing, planning

    if written_for is not None and not isinstance(written_for, str):
        raise ValueError(f"written_for must be a string, since the number 1.10 reads as 1.1; got {written_for!r}")
    lists = _listed(roots), _listed(with_), _listed(without)
    options = planning.Options(written_for, *lists, cpu, trust_pickles, report, quiet, seed, trace, steps, as_gpu)
    installing.install(options, sys._getframe(1))


def load_ipython_extension(shell: object) -> None:
    """`%load_ext torchcompat`, which is `install()` with no options."""
    from torchcompat.runtime import installing, planning

    installing.install(planning.Options(), None)


def _listed(values: Sequence[str]) -> Tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(values)


def _rewrap(*arguments: Any) -> Any:
    """Stored pickles call this, so its name and arguments stay."""
    from torchcompat.runtime.shims.wrapped import rewrap

    return rewrap(*arguments)
