"""Which libraries go into the old stack."""

import functools
from importlib.util import find_spec
from pathlib import Path
from typing import Dict, List, Mapping

import importlib_metadata

from torchcompat import versions
from torchcompat.requirements.needs import Need, needs


def libraries_for(start: Path) -> Dict[str, str]:
    """Each that the project imports or declares and that is installed here, with the project's pin or "".

    What is not installed, today's run must do without as well.
    """
    return {name: need.pin for need in needs(start) for name in _installed_names(need)}


def _installed_names(need: Need) -> List[str]:
    if need.distribution:
        is_here = any(map(find_spec, need.modules)) if need.modules else versions.installed(need.distribution)
        return [need.distribution] if is_here else []
    # One that came from a folder or a repository may share its name with a stranger's package.
    names = (name for module in need.modules for name in _providers().get(module, ()))
    return [name for name in names if not importlib_metadata.distribution(name).read_text("direct_url.json")]


@functools.lru_cache(maxsize=None)
def _providers() -> Mapping[str, List[str]]:
    return importlib_metadata.packages_distributions()
