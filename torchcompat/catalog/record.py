"""What is known about one break."""

import enum
from typing import NamedTuple, Tuple

from torchcompat.catalog.rules import Rule


class Kind(enum.Enum):
    SILENT = "silent"  # another result and no error: emulated for code written before the change
    LOUD = "loud"  # an error, and the old result can be given back: always emulated
    OPTIONAL = "optional"  # emulated when a flag asks for it
    EXPLAINED = "explained"  # found and explained, never emulated


class Break(NamedTuple):
    id: str
    kind: Kind
    library: str  # "Python", or a distribution's name
    since: str  # the first release with the new behaviour; "0" if every release has it
    summary: str  # one line for `check` and the docs' table
    explanation: str  # for `explain`: what changed, and why it matters
    before: str  # old code
    after: str  # plain code that does the same today
    rules: Tuple[Rule, ...] = ()
    errors: Tuple[str, ...] = ()  # regular expressions, for every release's wording of the error
    measured: bool = True  # False if no release with the old behaviour could be run
    torch_since: str = ""  # for a silent change in another library: the first torch released after it
    written_from: str = "0"  # for a behaviour that changed twice: the first torch that had this form of it
