"""What is known about one break."""

import enum
from typing import NamedTuple, Tuple

from torchcompat.catalog.rules import Rule, Translated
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
    warnings: Tuple[str, ...] = ()  # the same for the warnings that announce the change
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
    is_only_named: bool = False  # for an explained break: its rules name it in the summary, for code older than it
    # A package that the shim needs, and then the distributions for whose users `setup` installs it.
    needs: Tuple[str, ...] = ()
    implies: Tuple[str, ...] = ()  # shims that are on whenever this one is
    in_every_release: bool = False  # each release repeats the change, so all code but the newest is exposed to it
    reads_version: bool = False  # the shim calls `context.written_for`, so `fix` passes the version to `Old`
    always_kept: bool = False  # it depends on the data, so `fix` edits every place where it may act in old code
    suits_ports: bool = False  # a line that was ported gives the same with the shim, so a late one stops no run
    can_refuse: bool = False  # the shim may raise `Refusal`, which stops the run
    can_stop_later: bool = False  # the shim may stop the run after its call has returned
    fallback_for: str = ""  # the shim whose refusals this one overrides, for files that the same run saved
    needs_gpu: bool = False  # it shows only on a GPU
    runs_code: bool = False  # the shim lets a data file run code, so only the user can turn it on

    @property
    def torch_since(self) -> str:
        """The first torch of the time of the new behaviour."""
        return NEWEST_TORCH if self.in_every_release else LIBRARIES[self.library].torch_at(self.since)

    @property
    def is_for_python2(self) -> bool:
        """Whether it concerns only projects that are for Python 2 alone."""
        return self.since == "3.0" and any(isinstance(rule, Translated) for rule in self.rules)

    @property
    def switch(self) -> str:
        """What to give `--with`. One shim of Python 2 without the others would turn a crash into a wrong number."""
        return "python2" if self.is_for_python2 else self.id

    def came_after(self, torch: str) -> bool:
        """Whether code of that torch's time is older than the change."""
        return release(torch) < release(LIBRARIES[self.library].torch_by(self.since) or NEWEST_TORCH)

    @property
    def stacking_order(self) -> Tuple[int, str]:
        return self.depth, self.id
