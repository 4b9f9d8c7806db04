"""What Python 3.14's argparse refuses."""

import re
from typing import TYPE_CHECKING

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod
from torchcompat.source.scopes import literal

if TYPE_CHECKING:
    from torchcompat.source.site import Site


def _has_a_bare_percent(site: "Site") -> bool:
    texts = (literal(keyword.value) for keyword in (site.call.keywords if site.call else ()) if keyword.arg == "help")
    return any(isinstance(text, str) and "%" in re.sub(r"%%|%\(", "", text) for text in texts)


def _is_on_a_group(site: "Site") -> bool:
    return site.mentions(getattr(site.node, "value", None), getattr(site.node, "attr", ""), whole=True)


RECORDS = (
    Break(
        id="argparse-percent",
        kind=Kind.LOUD,
        since="3.14",
        summary="`add_argument` refuses a bare `%` in its help",
        explanation="The help is a format string. It was formatted only for `--help`, and now is as it is added.",
        before='parser.add_argument("--keep", help="the top 5% of the weights")',
        after='argparse.ArgumentParser().add_argument("--keep", help="the top 5%% of the weights")',
        rules=(
            PatchedMethod(
                "argparse._ActionsContainer.add_argument", ":add_argument", direct=True, when=_has_a_bare_percent
            ),
        ),
        errors=(r"badly formed help string",),
    ),
    Break(
        id="argparse-nested-groups",
        kind=Kind.LOUD,
        since="3.14",
        summary="a group of arguments refuses to make another group",
        explanation="The inner group's arguments were parsed like all others, though `--help` left them out.",
        before='inner = parser.add_argument_group("model").add_argument_group("encoder")',
        after='inner = argparse.ArgumentParser().add_argument_group("encoder")',
        rules=(
            PatchedMethod(
                "argparse._ArgumentGroup.add_argument_group", ":add_argument_group", direct=True, when=_is_on_a_group
            ),
            PatchedMethod(
                "argparse._MutuallyExclusiveGroup.add_mutually_exclusive_group",
                ":add_exclusive_group",
                direct=True,
                when=_is_on_a_group,
            ),
        ),
        errors=(r"(argument|mutually exclusive) groups cannot be nested",),
    ),
)
