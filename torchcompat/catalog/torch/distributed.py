"""Distributed training and its launcher."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Pattern, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site


_DDP_PRIVATE = (
    "_module_copies",
    "_recursive_to",
    "_sync_params",
    "_sync_params_and_buffers",
    "_use_replicated_tensor_module",
    "parallel_apply",
)


def is_in_a_ddp_subclass(site: "Site") -> bool:
    owner = site.scopes.enclosing(site.node, ast.ClassDef)
    if not isinstance(owner, ast.ClassDef) or site.spelling in {getattr(each, "name", "") for each in owner.body}:
        return False
    return any(site.names.of(base).endswith("parallel.DistributedDataParallel") for base in owner.bases)


def names_only_local_rank(site: "Site") -> bool:
    names = [site.constant("", position) for position in range(3)]
    return "--local_rank" in names and "--local-rank" not in names


def sets_too_high_a_port(site: "Site") -> bool:
    """Whether the file assigns something with a number above 65535 to MASTER_PORT."""
    assignments = site.scopes.nodes(ast.Assign)
    ports = (each.value for each in assignments if site.mentions(each.targets[0], "master_port"))
    numbers = (str(site.literal(node)) for port in ports for node in ast.walk(port))
    return any(number.isdecimal() and int(number) > 65535 for number in numbers)


RECORDS = (
    Break(
        id="local-rank",
        kind=Kind.LOUD,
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
        id="master-port",
        kind=Kind.LOUD,
        since="1.9",
        until="1.10",
        summary="a `MASTER_PORT` or `--master_port` above 65535 is refused",
        explanation=(
            "Old torch kept the port's low 16 bits, so 80000 meant 14464. `torch.distributed.launch` refuses such a "
            "port from 1.9 on, and `init_process_group` from 1.10."
        ),
        before='os.environ["MASTER_PORT"] = "80000"',
        after='os.environ["MASTER_PORT"] = "14464"',
        rules=(
            Wrapped("torch.distributed.init_process_group", ":init_process_group", when=sets_too_high_a_port),
            PatchedMethod("argparse.ArgumentParser.parse_known_args", ":parse_launcher_args"),
        ),
        errors=(
            r"port must have value from 0 to 65535",
            r"TCPStore\(host_name: str, port: int",
            r"port number of the rendezvous endpoint '.*:\d+' must be an integer between 0 and 65536",
        ),
        link="https://github.com/pytorch/pytorch/issues/67172",
    ),
    Break(
        id="ddp-ready-twice",
        kind=Kind.EXPLAINED,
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
    Break(
        id="ddp-private-methods",
        kind=Kind.EXPLAINED,
        since="1.9",
        summary="private parts of DistributedDataParallel that a subclass uses are gone",
        explanation=(
            "Trainers such as mmcv's and Lightning's copied its `forward`, with its private calls. `parallel_apply` "
            "went in 1.9, `_module_copies` in 1.10, `_sync_params` in 1.11, `_sync_params_and_buffers` and "
            "`_recursive_to` in 1.12, and `_use_replicated_tensor_module` in 2.1. The rest of such a copy is as "
            "stale, so let torch's own `forward` run, and choose the method inside the wrapped module."
        ),
        before="def train_step(self, *inputs):\n    self._sync_params()\n    return self.module.train_step(*inputs)",
        after="def train_step(self, *inputs):\n"
        "    return self(*inputs, step=True)  # and the module's forward calls its train_step",
        rules=tuple(Pattern(f".{name}", when=is_in_a_ddp_subclass) for name in _DDP_PRIVATE),
        errors=(f"object has no attribute '({'|'.join(_DDP_PRIVATE)})'",),
    ),
)
