"""Which libraries go into the old stack."""

import functools
import re
from importlib.util import find_spec
from pathlib import Path
from typing import Dict, Iterable, List, Mapping, NamedTuple, Sequence, Tuple

import importlib_metadata
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from torchcompat import old_libraries
from torchcompat.dating.timeline import FIRST_COMPILED_TORCHVISION
from torchcompat.errors import UsageError
from torchcompat.libraries import LIBRARIES
from torchcompat.requirements.needs import Need, Survey
from torchcompat.settings import Settings
from torchcompat.verify.stack.releases import SELF_CONTAINED
from torchcompat.versions import release

# All that a project's files can contribute to the installer's command.
_NAME = re.compile(r"[A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?")
_VERSION = re.compile(r"\d+(\.\d+)*(\.post\d+)?")
# They compute the same, and need no libraries for windows.
_HEADLESS = {name: f"{name}-headless" for name in ("opencv-python", "opencv-contrib-python")}
_NEEDS_STAND_INS = ("torch-geometric",)  # so it can be imported only under the shims
_SUCCESSORS = {("test-tube", f"0.7.{patch}"): "0.7.5" for patch in range(5)}  # they pin a nightly build that is gone
_ALWAYS = {"torch": "torch", "numpy": "numpy", "pillow": "PIL.Image"}


class Wanted(NamedTuple):
    name: str  # normalized
    pin: str = ""  # the project's, such as "==1.2.0"
    modules: Tuple[str, ...] = ()  # that must import
    given: str = ""  # the user's whole requirement, which nothing stands in for


def libraries_for(start: Path, dated: Settings, also: Sequence[str] = ()) -> List[Wanted]:
    """Each that the project imports and that is installed here, since today's run must do without the others too."""
    survey = Survey(start)
    found = survey.needs
    pins = {canonicalize_name(need.distribution): need.pin for need in found}
    pins.update((canonicalize_name(name), "") for name in dated.raised)  # the shims don't follow those either
    # An old library that today's side has is the same release on both.
    old = old_libraries.find(start, dated.root, dated.written_for, dated.current).old
    pins.update((canonicalize_name(library.name), library.version) for library in old)
    pairs = ((name, need) for need in found if need.modules for name in _installed_names(need))
    imported = [Wanted(name, pins.get(canonicalize_name(name), ""), need.modules) for name, need in pairs]
    # The builder finds a release with a wheel only for what it is given by name.
    covered = set(map(canonicalize_name, LIBRARIES)).intersection(name for library in old for name in library.needs)
    indirect = [
        Wanted(name, pins.get(name, "")) for name in covered.union(canonicalize_name(each.name) for each in old)
    ]
    always = [Wanted(name, pins.get(canonicalize_name(name), ""), (module,)) for name, module in _ALWAYS.items()]
    tools = [*survey.build_tools, *["fissix"] * ("python2-syntax" in dated.shims | dated.unwanted)]
    return checked([*always, *indirect, *imported, *map(Wanted, tools)], also)


def checked(libraries: Iterable[Wanted], also: Sequence[str] = ()) -> List[Wanted]:
    """With torch, numpy and Pillow, and with names and pins that can mean nothing else to the installer."""
    wanted: Dict[str, Wanted] = {name: Wanted(name, "", (module,)) for name, module in _ALWAYS.items()}
    for name, version, modules, _ in sorted(libraries):
        if _NAME.fullmatch(name) and not name.lower().startswith("torchcompat"):
            name = _HEADLESS.get(canonicalize_name(name), canonicalize_name(name))
            version = _SUCCESSORS.get((name, version), version)
            modules = () if name in _NEEDS_STAND_INS else modules
            wanted[name] = Wanted(name, f"=={version}" if _can_pin(name, version) else "", modules)
    for text in also:
        try:
            name = canonicalize_name(Requirement(text).name)
        except InvalidRequirement:
            raise UsageError(f"--also {text}: that is no requirement, such as gym==0.17.3") from None
        wanted[name] = wanted.get(name, Wanted(name))._replace(given=text)
    return list(wanted.values())


def _can_pin(name: str, version: str) -> bool:
    if name == "torch" or name in SELF_CONTAINED or not _VERSION.fullmatch(version):
        return False
    return name != "torchvision" or release(version) < release(FIRST_COMPILED_TORCHVISION)  # else it must fit torch


def _installed_names(need: Need) -> List[str]:
    if need.distribution:
        return [need.distribution] if any(find_spec(module.partition(".")[0]) for module in need.modules) else []
    # One that came from a folder or a repository may share its name with a stranger's package.
    names = (name for module in need.modules for name in _providers().get(module, ()))
    return [name for name in names if not importlib_metadata.distribution(name).read_text("direct_url.json")]


@functools.lru_cache(maxsize=None)
def _providers() -> Mapping[str, List[str]]:
    return importlib_metadata.packages_distributions()
