"""Shimming old libraries under plain Python, for code that `fix` edited. It cannot edit them."""

import builtins
import os
import sys
import warnings
from pathlib import Path
from typing import Optional, Sequence

from torchcompat import context, old_libraries, settings
from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.runtime import HELPERS, patches, stopping
from torchcompat.runtime.helpers import Helpers
from torchcompat.source.project import Project

_rewritten = Project([])


def install(libraries: Sequence[str], file: str, written_for: Optional[str], shimmed: Project) -> None:
    """With the shims that `run` would give `file`. Each library is named with its release, as "timm==0.3.2"."""
    installed, is_first = old_libraries.installed(), not _rewritten.roots
    for name, _, version in (library.partition("==") for library in libraries):
        found = installed.get(name)
        if found and found.version != version:
            warnings.warn(f"this code was fixed for {name} {version}; {found} may give other results", stacklevel=3)
        elif found:
            paths = [str(path) for path in found.paths if not _rewritten.contains(str(path))]
            if any(Path(path).stem in sys.modules for path in paths):
                warnings.warn(f"{name} was imported before this line, and so gets only some shims", stacklevel=3)
            for path in paths:
                _rewritten.add(path)
                shimmed.add(path)
                context.current.versions.set(path, written_for)
    if is_first and _rewritten.roots:
        chosen = settings.resolve(Path(file or os.curdir), written_for, allow_ports=True).shims
        flags = context.current.plan.shims if context.current.plan else []  # of `fix --run`
        helpers = Helpers([*flags, *(name for name in chosen if BREAKS[name].kind is not Kind.OPTIONAL)], shimmed)
        setattr(builtins, HELPERS, helpers)
        helpers.install()
        patches.patch_loader(_rewritten, helpers.compiler)
        stopping.install(os.getpid())
