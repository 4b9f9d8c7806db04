"""What to change in an old stack after a run has failed to import something."""

from importlib.util import find_spec
from typing import NamedTuple, Optional, Sequence

import importlib_metadata

from torchcompat import distributions
from torchcompat.verify.stack.contents import Wanted, checked
from torchcompat.verify.stack.releases import Stack


class Remedy(NamedTuple):
    library: Wanted  # to add, or to take the place of the one with its name
    remark: str


def remedy(module: str, is_absent: bool, stack: Stack, libraries: Sequence[Wanted]) -> Optional[Remedy]:
    """`module` is a top-level one that was absent, or else lacked a name."""
    for library in libraries:
        if module in {each.partition(".")[0] for each in library.modules}:
            return None if is_absent or library.given or stack.exact(library.name) else _todays_release(library)
    name = distributions.BY_MODULE.get(module)
    if not (is_absent and name and find_spec(module)):
        return None
    for library in checked([Wanted(name, "", (module,))]):
        if library.modules == (module,) and library.name not in {each.name for each in libraries}:
            return Remedy(library, f"It has {library.name} too, which the run imports through another library.")
    return None


def _todays_release(library: Wanted) -> Optional[Remedy]:
    """That may have written a cache which the run reads."""
    for distribution in importlib_metadata.distributions(name=library.name):
        given = f"{library.name}=={distribution.version}"
        remark = f"It has today's {given}, since the run needs a name that the old release lacks."
        return Remedy(library._replace(given=given), remark)
    return None
