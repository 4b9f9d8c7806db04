"""What is known about one break."""

import enum
from typing import NamedTuple, Tuple

from torchcompat.catalog.rules import Rule
from torchcompat.libraries import LIBRARIES
from torchcompat.versions import NEWEST_TORCH, release


class Kind(enum.Enum):
    SILENT = "silent"  # another result and no error: emulated for code written before the change
    LOUD = "loud"  # an error, and the old result can be given back: emulated unless the code is known to be later
    OPTIONAL = "optional"  # emulated when a flag asks for it
    EXPLAINED = "explained"  # found and explained, never emulated


class Break(NamedTuple):
    id: str
    kind: Kind
    since: str  # the first release with the new behaviour; "0" if every release has it
    summary: str  # one line for `check` and the docs' table
    explanation: str  # for `explain`: what changed, and why it matters
    before: str  # old code
    after: str  # plain code that does the same today
    library: str = ""  # the name of a row in `libraries`; by default the one whose part of the catalog has the record
    rules: Tuple[Rule, ...] = ()
    errors: Tuple[str, ...] = ()  # regular expressions, for every release's wording of the error
    measured: bool = True  # False if no release with the old behaviour could be run
    written_from: str = "0"  # for a behaviour that changed twice: the first torch that had this form of it
    depth: int = 0  # where wrappers of several records stack on one target, the deeper one is nearer the library
    link: str = ""  # the upstream change
    # For an error that has other causes too: `explain` rules this one out for code that has none of these identifiers.
    signs: Tuple[str, ...] = ()
    # Shims that would give code with this old behaviour a wrong number. If one is on, this is on in case of doubt.
    guards: Tuple[str, ...] = ()
    needs_proof: bool = False  # for a silent shim that would crash later code: a likely version does not turn it on
    until: str = ""  # for an error that came in steps: the release of the last one
    mended: str = ""  # for a change that was taken back: the first release that has the old behaviour again
    pins: Tuple[str, ...] = ()  # if an older release is the cure: its bound, as in "gym<0.24", and what it needs
    implies: Tuple[str, ...] = ()  # shims that are on whenever this one is
    reads_version: bool = False  # the shim calls `context.written_for`, so `fix` passes the version to `Old`
    always_kept: bool = False  # it depends on the data, so `fix` edits every place where it may act in old code
    can_refuse: bool = False  # the shim may raise `Refusal`, which stops the run
    fallback_for: str = ""  # the shim whose refusals this one overrides, for files that the same run saved
    runs_code: bool = False  # the shim lets a data file run code, so only the user can turn it on

    @property
    def torch_since(self) -> str:
        """The first torch of the time of the new behaviour."""
        return LIBRARIES[self.library].torch_at(self.since)

    def came_after(self, torch: str) -> bool:
        """Whether code of that torch's time is older than the change."""
        return release(torch) < release(LIBRARIES[self.library].torch_by(self.since) or NEWEST_TORCH)

    @property
    def stacking_order(self) -> Tuple[int, str]:
        return self.depth, self.id
