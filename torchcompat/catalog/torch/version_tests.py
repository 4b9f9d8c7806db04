"""The versions of torch and torchvision, as the project reads them."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Replaced

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_ONLY_SHOWING = ("print", "format", "info", "debug", "log", "write", "warn", "warning")


def is_tested(site: "Site") -> bool:
    """Whether the version may decide something, and is not just shown or stored in a table."""
    for outer in site.scopes.ancestors(site.node):
        called = getattr(outer, "func", None)
        if isinstance(outer, (ast.JoinedStr, ast.Dict)) or (called and site.at(called).spelling in _ONLY_SHOWING):
            return False
        if isinstance(outer, (ast.Compare, ast.stmt)):
            break
    return True


RECORDS = (
    Break(
        id="version-tests",
        kind=Kind.SILENT,
        since="1.1",
        summary="`torch.__version__` and `torchvision.__version__` send the code down other branches",
        explanation=(
            "A test may refuse torch 2, or misread a two-digit release. And a branch that makes up for a newer torch "
            "would do so on top of the shims, which already give the old behaviour. So the project's own files read "
            "the versions of their time. Libraries read the true ones."
        ),
        before='assert torch.__version__.split(".")[0] == "1"',
        after='assert packaging.version.parse(torch.__version__) >= packaging.version.parse("1.0")',
        rules=(
            Replaced("torch.__version__", ":of_torch", when=is_tested),
            Replaced("torch.version.__version__", ":of_torch_version", when=is_tested),
            Replaced("torchvision.__version__", ":of_torchvision", when=is_tested),
        ),
        errors=(r"assert [^\n]*torch(vision)?\.__version__[\s\S]{0,300}AssertionError",),
        reads_version=True,
        in_every_release=True,
    ),
)
