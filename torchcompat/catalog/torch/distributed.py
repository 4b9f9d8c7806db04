"""Distributed training and its launcher."""

from typing import TYPE_CHECKING

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Pattern

if TYPE_CHECKING:
    from torchcompat.source.site import Site


def names_only_local_rank(site: "Site") -> bool:
    names = [site.constant("", position) for position in range(3)]
    return "--local_rank" in names and "--local-rank" not in names


RECORDS = (
    Break(
        id="local-rank",
        kind=Kind.LOUD,
        library="torch",
        since="2.0",
        summary="`torch.distributed.launch` passes `--local-rank`, not `--local_rank`",
        explanation=(
            "A parser that knows only the old spelling stops. With `parse_known_args` it goes on, and every worker "
            "takes itself for the default rank."
        ),
        before='parser.add_argument("--local_rank", type=int)',
        after='parser.add_argument("--local_rank", "--local-rank", type=int)',
        rules=(
            PatchedMethod("argparse.ArgumentParser.parse_known_args", ":parse_known_args"),
            Pattern(".add_argument", when=names_only_local_rank),
        ),
        errors=(r"unrecognized arguments:.* --local-rank=",),
    ),
    Break(
        id="ddp-ready-twice",
        kind=Kind.EXPLAINED,
        library="torch",
        since="1.2",
        summary="DistributedDataParallel refuses a parameter that gets its gradient twice in one step",
        explanation=(
            "It happens when checkpointed parts share a parameter, or when a parameter is also used outside "
            "`forward`. Old torch gave the same error, or averaged a gradient that was not yet complete."
        ),
        before="y = checkpoint(block, checkpoint(block, x))",
        after="y = checkpoint(block, checkpoint(block, x, use_reentrant=False), use_reentrant=False)",
        errors=(r"Expected to mark a variable ready only once",),
    ),
)
