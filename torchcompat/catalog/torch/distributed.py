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
            "The likeliest cause is two forward passes before one `backward`, as with a labelled and an unlabelled "
            "batch. Make them one pass: `concat_batches` and `split_batch` of torchcompat.tensors join the inputs and "
            "cut the outputs apart again, though BatchNorm then sees one batch. It also happens when checkpointed "
            "parts share a parameter, which `use_reentrant=False` cures, and when a parameter is used outside "
            "`forward` too. Old torch gave the same error, or averaged a gradient that was not yet complete."
        ),
        before="first, second = model(labelled), model(unlabelled)",
        after="batch, sizes = torchcompat.tensors.concat_batches(labelled, unlabelled)\n"
        "first, second = torchcompat.tensors.split_batch(model(batch), sizes)",
        errors=(r"Expected to mark a variable ready only once",),
    ),
)
