"""Data loaders and samplers."""

from torchcompat.catalog import conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import (
    Member,
    Method,
    Missing,
    MissingModule,
    Pattern,
    Rename,
    Replaced,
    Setting,
    Template,
    Wrapped,
)

_DATA = "torch.utils.data"
_FACE = "torchcompat.dataloader"
_LEGACY = "torchcompat.legacy.loader"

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

RECORDS = (
    Break(
        id="loader-internals",
        kind=Kind.LOUD,
        library="torch",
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
            Missing(f"{_DATA}.dataloader.IS_WINDOWS", f"{_LEGACY}.utils:IS_WINDOWS"),
            Missing(f"{_DATA}.dataloader.container_abcs", "collections:abc"),
            Missing(f"{_DATA}.dataloader.int_classes", "builtins:int"),
            Missing(f"{_DATA}.dataloader.string_classes", f"{_LEGACY}.calls:string_classes"),
            # torch 1.0 and 1.1 have these, but only for their own generation of loader.
            *(
                Replaced(f"{_DATA}.dataloader.{name}", f"{_FACE}:{name}", edit=Rename(f"{_FACE}.{name}"))
                for name in ("_DataLoaderIter", "_pin_memory_loop", "_worker_loop")
            ),
            MissingModule(
                f"{_DATA}._utils",
                f"{_LEGACY}.utils",
                when=conditions.is_loaders_own_import,
                edit=Rename(f"{_FACE}._utils"),
            ),
            *(
                MissingModule(f"{_DATA}._utils.{name}", f"{_LEGACY}.{name}", when=conditions.only_in_a_run)
                for name in ("collate", "pin_memory", "signal_handling", "worker")
            ),
            Missing(f"{_DATA}._utils.collate._use_shared_memory", f"{_FACE}:_use_shared_memory"),
            Missing(f"{_DATA}._utils.collate.error_msg_fmt", f"{_LEGACY}.collate:error_msg_fmt"),
            Missing(f"{_DATA}._utils.collate.numpy_type_map", f"{_FACE}:numpy_type_map"),
            Missing(f"{_DATA}._utils.pin_memory.pin_memory_batch", f"{_FACE}:pin_memory_batch"),
            Wrapped(
                f"{_DATA}._utils.pin_memory._pin_memory_loop",
                f"{_LEGACY}.calls:pin_memory_loop",
                when=conditions.is_hand_written_loader,
            ),
            Wrapped(
                f"{_DATA}._utils.worker._worker_loop",
                f"{_LEGACY}.calls:worker_loop",
                when=conditions.is_hand_written_loader,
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
        library="torch",
        since="1.13",
        summary="a loader's iterator has no `next` method",
        explanation="`next` was Python 2's name for `__next__`, and torch kept it as an alias until 1.13.",
        before="images, labels = iter(loader).next()",
        after="images, labels = next(iter(loader))",
        rules=(
            Method(
                f"{_DATA}.dataloader._BaseDataLoaderIter.next",
                f"{_LEGACY}.calls:next_batch",
                when=conditions.is_next_of_iterator,
                edit=Template("next({})"),
            ),
        ),
        errors=(r"DataLoaderIter' object has no attribute 'next'",),
    ),
    Break(
        id="sampler-init",
        kind=Kind.LOUD,
        library="torch",
        since="2.10",
        summary="`Sampler.__init__` takes no `data_source`",
        explanation="The base class required the argument and ignored it. Now it has no `__init__` of its own.",
        before="super().__init__(data_source)",
        after="super().__init__()",
        rules=(
            Member(
                f"{_DATA}.Sampler.__init__",
                f"{_LEGACY}.calls:sampler_init",
                when=lambda site: site.argument("data_source", 0),
            ),
        ),
        errors=(r"object\.__init__\(\) takes exactly one argument",),
    ),
    Break(
        id="shuffle-order",
        kind=Kind.SILENT,
        library="torch",
        since="1.7",
        summary="a seed shuffles the data in another order",
        explanation=(
            "RandomSampler took its permutation straight from the global generator; now it seeds a generator of its "
            "own. A loader with workers also starts its sampler twice now. So a seed gives other batches, and every "
            "later random number differs too."
        ),
        before="loader = torch.utils.data.DataLoader(dataset, shuffle=True)",
        after="loader = torchcompat.dataloader.DataLoader(dataset, shuffle=True)",
        rules=(
            Member(
                f"{_DATA}.RandomSampler.__init__", f"{_LEGACY}.shuffling:new_global_sampler", when=conditions.is_used
            ),
            Member(f"{_DATA}.RandomSampler.__iter__", f"{_LEGACY}.shuffling:shuffle_globally"),  # for copies
            Member(
                f"{_DATA}.SubsetRandomSampler.__init__",
                f"{_LEGACY}.shuffling:new_eager_subset_sampler",
                when=conditions.is_used,
            ),
            Member(
                f"{_DATA}.WeightedRandomSampler.__init__",
                f"{_LEGACY}.shuffling:new_eager_weighted_sampler",
                when=conditions.is_used,
            ),
            Member(
                f"{_DATA}.DataLoader.__init__",
                f"{_LEGACY}.shuffling:new_loader_starting_once",
                when=conditions.shuffles,
            ),
        ),
    ),
    Break(
        id="shuffle-order-seeded",
        kind=Kind.SILENT,
        library="torch",
        since="1.9",
        written_from="1.7",
        summary="a seed shuffles the data in another order than on torch 1.7 and 1.8",
        explanation=(
            "These releases drew a seed for RandomSampler's own generator, but still took the permutation from the "
            "global one. Later ones use the generator that they seeded."
        ),
        before="order = list(RandomSampler(dataset))",
        after="torch.empty((), dtype=torch.int64).random_()\norder = torch.randperm(len(dataset)).tolist()",
        rules=(
            Member(
                f"{_DATA}.RandomSampler.__init__", f"{_LEGACY}.shuffling:new_seeded_sampler", when=conditions.is_used
            ),
            Member(f"{_DATA}.RandomSampler.__iter__", f"{_LEGACY}.shuffling:shuffle_after_a_draw"),
            Pattern(f"{_DATA}.DataLoader", when=conditions.shuffles),
        ),
    ),
    Break(
        id="shuffle-order-generator",
        kind=Kind.SILENT,
        library="torch",
        since="1.11",
        written_from="1.6",
        summary="with `generator=`, every epoch after the first is shuffled in another order",
        explanation="RandomSampler now ends each epoch by drawing a second permutation, which advances the generator.",
        before="order = list(RandomSampler(dataset, generator=generator))",
        after="order = torch.randperm(len(dataset), generator=generator).tolist()",
        rules=(
            Member(
                f"{_DATA}.RandomSampler.__init__",
                f"{_LEGACY}.shuffling:new_generator_sampler",
                when=conditions.passing("generator"),
            ),
            Member(
                f"{_DATA}.RandomSampler.__iter__",
                f"{_LEGACY}.shuffling:shuffle_once",
                when=conditions.passing("generator"),
            ),
            Pattern(f"{_DATA}.DataLoader", when=lambda site: conditions.shuffles(site) and site.passes("generator")),
        ),
    ),
    Break(
        id="shuffle-order-weighted",
        kind=Kind.SILENT,
        library="torch",
        since="1.6",
        summary="WeightedRandomSampler without replacement draws other indices for a seed",
        explanation="It drew one random number for each index that it gave. Now it draws one for each weight.",
        before="order = list(WeightedRandomSampler(weights, count, replacement=False))",
        after=(
            "order = []\n"
            "for uniform in torch.rand(count, dtype=torch.float64):\n"
            "    order.append(int((weights.cumsum(0) < uniform * weights.sum()).sum()))\n"
            "    weights[order[-1]] = 0"
        ),
        rules=(
            Member(
                f"{_DATA}.WeightedRandomSampler.__init__",
                f"{_LEGACY}.shuffling:new_weighted_sampler",
                when=lambda site: site.constant("replacement", 2) is False,
            ),
            Member(
                f"{_DATA}.WeightedRandomSampler.__iter__",
                f"{_LEGACY}.shuffling:draw_by_weight",
                when=lambda site: site.constant("replacement", 2) is False,
            ),
        ),
    ),
    Break(
        id="worker-numpy-seed",
        kind=Kind.SILENT,
        library="torch",
        since="1.9",
        summary="a loader's workers now seed numpy",
        explanation=(
            "Each forked worker used to start from the main process's numpy state, so all of them drew the same "
            "numbers, and did so again each epoch. That weakens augmentation, but old results include it."
        ),
        before="loader = torch.utils.data.DataLoader(dataset, num_workers=4)",
        after="loader = torchcompat.dataloader.DataLoader(dataset, num_workers=4)",
        rules=(
            Member(
                f"{_DATA}.DataLoader.__init__",
                f"{_LEGACY}.shuffling:new_loader_leaving_numpy",
                when=conditions.has_workers_with_numpy,
            ),
        ),
    ),
    Break(
        id="collate-types",
        kind=Kind.SILENT,
        library="torch",
        since="1.1",
        summary="`default_collate` gives other types for bools, named tuples and mixed numbers",
        explanation=(
            "Bools became a LongTensor, every sequence a list and every mapping a dict. The first sample decided the "
            "type of a field of numbers, and sequences of unequal length were cut to the shortest."
        ),
        before="from torch.utils.data.dataloader import default_collate",
        after="from torchcompat.dataloader import default_collate",
        rules=(
            Wrapped(f"{_DATA}.dataloader.default_collate", f"{_LEGACY}.collating:with_plain_types"),
            Member(f"{_DATA}.DataLoader.__init__", f"{_LEGACY}.collating:new_loader_with_plain_types"),
        ),
        errors=(r"each element in list of batch should be of equal size",),
    ),
    Break(
        id="collate-ragged",
        kind=Kind.SILENT,  # today's code must keep the error, since cutting loses data
        library="torch",
        since="1.6",
        written_from="1.1",
        summary="`default_collate` refuses sequences of unequal length",
        explanation="It used to cut them to the shortest in the batch, without a word.",
        before="default_collate([[1, 2, 3], [4, 5]])",
        after="[default_collate(field) for field in zip([1, 2, 3], [4, 5])]",
        rules=(
            Wrapped(f"{_DATA}.dataloader.default_collate", f"{_LEGACY}.collating:cut_to_shortest"),
            Member(f"{_DATA}.DataLoader.__init__", f"{_LEGACY}.collating:new_loader_cutting"),
        ),
        errors=(r"each element in list of batch should be of equal size",),
    ),
    Break(
        id="fork-default",
        kind=Kind.SILENT,  # today's code may count on a fork server, to use CUDA in its children for one
        library="Python",
        since="3.14",
        torch_since="2.9",
        summary="on Linux, child processes start from a fork server, not as forks",
        explanation=(
            "Workers no longer inherit the main process's globals and random states. They import the script again, "
            "so it needs a `__main__` guard, and the dataset with its transforms has to be pickled."
        ),
        before="import multiprocessing",
        after='import multiprocessing\n\nmultiprocessing.set_start_method("fork")',
        rules=(
            Setting("multiprocessing.context", f"{_LEGACY}.start_method:default_to_fork"),
            *(
                Pattern(f"{module}.{name}", when=conditions.starts_unguarded_process)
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
