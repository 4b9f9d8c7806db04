"""Lua Torch's .t7 files."""

from typing import TYPE_CHECKING

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, MissingModule

if TYPE_CHECKING:
    from torchcompat.source.site import Site


def reads_lua_files(site: "Site") -> bool:
    """Today's torch has another module by the name of `torch.utils.serialization`."""
    return site.file_has("load_lua")


RECORDS = (
    Break(
        id="load-lua",
        kind=Kind.LOUD,
        since="1.0",
        summary="`load_lua` is gone",
        explanation="It read Lua Torch's .t7 files. The stand-in gives their tables, tensors and layers. A layer has "
        "its weights, `modules`, `get` and `parameters`, and cannot be run.",
        before="weight = load_lua(path).weight",
        after='weight = torch.load(path)["weight"]  # converted once',
        rules=(
            MissingModule("torch.utils.serialization", when=reads_lua_files),
            Missing("torch.utils.serialization.load_lua", ":load_lua"),
        ),
        errors=(r"No module named 'torch\.utils\.serialization'", r"cannot import name 'load_lua'"),
    ),
)
