"""The loader's private names, and the calls that it no longer takes."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import (
    Missing,
    MissingModule,
    PatchedMethod,
    Rename,
    Replaced,
    RewrittenMethod,
    Template,
    Wrapped,
)

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_DATA = "torch.utils.data"
_FACE = "torchcompat.dataloader"
# What `torch.utils.data.dataloader` had in some release up to 1.0, and `torchcompat.dataloader` has by the same name.
_MOVED = (
    "DataLoaderIter",
    "ExceptionWrapper",
    "MANAGER_STATUS_CHECK_INTERVAL",
    "MP_STATUS_CHECK_INTERVAL",
    "ManagerWatchdog",
    "_DataLoaderIter",
    "_SIGCHLD_handler_set",
    "_error_if_any_worker_fails",
    "_pin_memory_loop",
    "_remove_worker_pids",
    "_set_SIGCHLD_handler",
    "_set_worker_signal_handlers",
    "_update_worker_pids",
    "_use_shared_memory",
    "_worker_loop",
    "_worker_manager_loop",
    "numpy_type_map",
    "pin_memory_batch",
)
_LOADER_NAME = "(?:" + "|".join((*_MOVED, "_set_worker_pids", "error_msg_fmt")) + ")"


def is_hand_written_loader(site: "Site") -> bool:
    return site.file_has("_DataLoaderIter", "DataLoaderIter")


def is_loaders_own_import(site: "Site") -> bool:
    """Whether a hand-written loader imports this very module. What it imports from within is found by name."""
    is_exact = isinstance(site.node, ast.alias) and site.names.imported(site.node) == site.name
    return is_exact and is_hand_written_loader(site)


def is_next_of_iterator(site: "Site") -> bool:
    return _conditions.is_called_bare(site) and site.receiver.made_by.startswith("iter(")


RECORDS = (
    Break(
        id="loader-internals",
        kind=Kind.LOUD,
        since="1.0",
        summary="the data loader's internals were renamed, moved or removed",
        explanation=(
            "Hand-written loaders import private names from torch and subclass `_DataLoaderIter`. Those changed in "
            "every release from 0.3 to 1.2, so importing them from `torch.utils.data._utils` helps on 1.1 alone. "
            "`torchcompat.dataloader` has them all, with a base class that fits each generation of subclass."
        ),
        before="from torch._C import _update_worker_pids\nfrom torch.utils.data.dataloader import _DataLoaderIter",
        after="from torchcompat.dataloader import _DataLoaderIter, _update_worker_pids",
        rules=(
            Missing(
                "torch._C._update_worker_pids",
                f"{_FACE}:_update_worker_pids",
                edit=Rename(f"{_FACE}._update_worker_pids"),
            ),
            Missing("torch._C._set_worker_pids", f"{_FACE}:_set_worker_pids", edit=Rename(f"{_FACE}._set_worker_pids")),
            *(
                Missing(f"{_DATA}.dataloader.{name}", f"{_FACE}:{name}", edit=Rename(f"{_FACE}.{name}"))
                for name in _MOVED
            ),
            Missing(f"{_DATA}.dataloader.IS_WINDOWS", "torchcompat.legacy.loader.utils:IS_WINDOWS"),
            Missing(f"{_DATA}.dataloader.container_abcs", "collections:abc"),
            Missing(f"{_DATA}.dataloader.int_classes", "builtins:int"),
            Missing(f"{_DATA}.dataloader.string_classes", ":string_classes"),
            # torch 1.0 and 1.1 have these, but only for their own generation of loader.
            *(
                Replaced(f"{_DATA}.dataloader.{name}", f"{_FACE}:{name}", edit=Rename(f"{_FACE}.{name}"))
                for name in ("_DataLoaderIter", "_pin_memory_loop", "_worker_loop")
            ),
            MissingModule(
                f"{_DATA}._utils",
                "torchcompat.legacy.loader.utils",
                when=is_loaders_own_import,
                edit=Rename(f"{_FACE}._utils"),
            ),
            *(
                MissingModule(
                    f"{_DATA}._utils.{name}", f"torchcompat.legacy.loader.{name}", when=_conditions.only_in_a_run
                )
                for name in ("collate", "pin_memory", "signal_handling", "worker")
            ),
            Missing(f"{_DATA}._utils.collate._use_shared_memory", f"{_FACE}:_use_shared_memory"),
            Missing(f"{_DATA}._utils.collate.error_msg_fmt", "torchcompat.legacy.loader.collate:error_msg_fmt"),
            Missing(f"{_DATA}._utils.collate.numpy_type_map", f"{_FACE}:numpy_type_map"),
            Missing(f"{_DATA}._utils.pin_memory.pin_memory_batch", f"{_FACE}:pin_memory_batch"),
            Wrapped(
                f"{_DATA}._utils.pin_memory._pin_memory_loop",
                ":pin_memory_loop",
                when=is_hand_written_loader,
            ),
            Wrapped(
                f"{_DATA}._utils.worker._worker_loop",
                ":worker_loop",
                when=is_hand_written_loader,
            ),
        ),
        errors=(
            rf"cannot import name '?{_LOADER_NAME}\b",
            rf"module 'torch\.(?:_C|utils\.data\.[\w.]+)' has no attribute '{_LOADER_NAME}'",
            r"cannot import name '\w+' from 'torch\.utils\.data\.dataloader'",
            r"cannot import name '_utils' from 'torch\.utils\.data'",
            r"No module named 'torch\.utils\.data\._utils'",
            r"DataLoaderIter' object has no attribute '(?:index_queues?|_put_indices)'",
            r"_(?:worker|pin_memory)_loop\(\) missing \d+ required positional argument",
        ),
    ),
    Break(
        id="loader-next",
        kind=Kind.LOUD,
        since="1.13",
        summary="a loader's iterator has no `next` method",
        explanation="`next` was Python 2's name for `__next__`, and torch kept it as an alias until 1.13.",
        before="images, labels = iter(loader).next()",
        after="images, labels = next(iter(loader))",
        rules=(
            RewrittenMethod(
                f"{_DATA}.dataloader._BaseDataLoaderIter.next",
                ":next_batch",
                when=is_next_of_iterator,
                edit=Template("next({})"),
            ),
        ),
        errors=(r"DataLoaderIter' object has no attribute 'next'",),
    ),
    Break(
        id="sampler-init",
        kind=Kind.LOUD,
        since="2.10",
        summary="`Sampler.__init__` takes no `data_source`",
        explanation="The base class required the argument and ignored it. Now it has no `__init__` of its own.",
        before="super().__init__(data_source)",
        after="super().__init__()",
        rules=(
            PatchedMethod(
                f"{_DATA}.Sampler.__init__",
                ":sampler_init",
                when=lambda site: site.argument("data_source", 0),
            ),
        ),
        errors=(r"object\.__init__\(\) takes exactly one argument",),
        signs=("Sampler", "sampler"),
    ),
)
