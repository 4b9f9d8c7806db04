"""fork as the default start method on Linux, as it was before Python 3.14."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Pattern, Setting

if TYPE_CHECKING:
    from torchcompat.source.site import Site


def starts_unguarded_process(site: "Site") -> bool:
    """A fork server imports the main script again, and pickles what a `Process` is given."""
    is_exposed = site.name.endswith("Process") or site.scopes.enclosing(site.node, ast.FunctionDef) is None
    return site.call is not None and is_exposed and not site.file_has("__name__")


RECORDS = (
    Break(
        id="fork-default",
        kind=Kind.SILENT,  # today's code may count on a fork server, to use CUDA in its children for one
        library="Python",
        since="3.14",
        summary="on Linux, child processes start from a fork server, not as forks",
        explanation=(
            "Workers no longer inherit the main process's globals and random states. They import the script again, "
            "so it needs a `__main__` guard, and the dataset with its transforms has to be pickled."
        ),
        before="import multiprocessing",
        after='import multiprocessing\n\nmultiprocessing.set_start_method("fork")',
        rules=(
            Setting("multiprocessing.context", ":default_to_fork"),
            *(
                Pattern(f"{module}.{name}", when=starts_unguarded_process)
                for module in ("multiprocessing", "torch.multiprocessing")
                for name in ("Pool", "Process")
            ),
        ),
        errors=(
            r"An attempt has been made to start a new process before the\s+current process has finished",
            r"Can't (?:pickle|get) local object",
            r"Can't pickle <function <lambda>",
        ),
    ),
)
