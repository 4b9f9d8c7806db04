"""The loader's and samplers' draws from the random generators."""

from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Pattern

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_DATA = "torch.utils.data"


def shuffles(site: "Site") -> bool:
    """Whether a loader may be told to shuffle."""
    return site.argument("shuffle", 2) is not None and site.constant("shuffle", 2) not in (False, None)


def has_workers_with_numpy(site: "Site") -> bool:
    has_workers = site.argument("num_workers", 5) is not None and site.constant("num_workers", 5) != 0
    return has_workers and not site.passes("worker_init_fn") and site.file_uses("numpy.random")


RECORDS = (
    Break(
        id="shuffle-order",
        kind=Kind.SILENT,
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
            PatchedMethod(f"{_DATA}.RandomSampler.__init__", ":new_global_sampler", when=_conditions.is_used),
            PatchedMethod(f"{_DATA}.RandomSampler.__iter__", ":shuffle_globally"),  # for copies
            PatchedMethod(
                f"{_DATA}.SubsetRandomSampler.__init__",
                ":new_eager_subset_sampler",
                when=_conditions.is_used,
            ),
            PatchedMethod(
                f"{_DATA}.WeightedRandomSampler.__init__",
                ":new_eager_weighted_sampler",
                when=_conditions.is_used,
            ),
            PatchedMethod(
                f"{_DATA}.DataLoader.__init__",
                ":new_loader_starting_once",
                when=shuffles,
            ),
        ),
        link="https://github.com/pytorch/pytorch/pull/41682",
    ),
    Break(
        id="shuffle-order-seeded",
        kind=Kind.SILENT,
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
            PatchedMethod(f"{_DATA}.RandomSampler.__init__", ":new_seeded_sampler", when=_conditions.is_used),
            PatchedMethod(f"{_DATA}.RandomSampler.__iter__", ":shuffle_after_a_draw"),
            Pattern(f"{_DATA}.DataLoader", when=shuffles),
        ),
        depth=10,
        link="https://github.com/pytorch/pytorch/pull/52956",
    ),
    Break(
        id="shuffle-order-generator",
        kind=Kind.SILENT,
        since="1.11",
        written_from="1.6",
        summary="with `generator=`, every epoch after the first is shuffled in another order",
        explanation="RandomSampler now ends each epoch by drawing a second permutation, which advances the generator.",
        before="order = list(RandomSampler(dataset, generator=generator))",
        after="order = torch.randperm(len(dataset), generator=generator).tolist()",
        rules=(
            PatchedMethod(
                f"{_DATA}.RandomSampler.__init__",
                ":new_generator_sampler",
                when=_conditions.passing("generator"),
            ),
            PatchedMethod(
                f"{_DATA}.RandomSampler.__iter__",
                ":shuffle_once",
                when=_conditions.passing("generator"),
            ),
            Pattern(f"{_DATA}.DataLoader", when=lambda site: shuffles(site) and site.passes("generator")),
        ),
        depth=20,
    ),
    Break(
        id="shuffle-order-weighted",
        kind=Kind.SILENT,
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
            PatchedMethod(
                f"{_DATA}.WeightedRandomSampler.__init__",
                ":new_weighted_sampler",
                when=lambda site: site.argument("replacement", 2) and site.constant("replacement", 2) is not True,
            ),
            PatchedMethod(
                f"{_DATA}.WeightedRandomSampler.__iter__",
                ":draw_by_weight",
                when=lambda site: site.argument("replacement", 2) and site.constant("replacement", 2) is not True,
            ),
        ),
        depth=10,
        link="https://github.com/pytorch/pytorch/pull/39742",
    ),
    Break(
        id="loader-seed",
        kind=Kind.SILENT,
        since="0.4.1",
        summary="a loader without workers draws a seed for them, which shifts the shuffle and all later draws",
        explanation="Each pass over a loader now takes one number from torch's generator. It did so only with workers.",
        before="batches = iter(loader)",
        after="with torch.random.fork_rng(devices=[]):\n    batches = iter(loader)",
        rules=(PatchedMethod(f"{_DATA}.DataLoader.__init__", ":new_loader_without_a_seed", when=shuffles),),
        depth=20,
    ),
    Break(
        id="worker-numpy-seed",
        kind=Kind.SILENT,
        since="1.9",
        summary="a loader's workers now seed numpy",
        explanation=(
            "Each forked worker used to start from the main process's numpy state, so all of them drew the same "
            "numbers, and did so again each epoch. That weakens augmentation, but old results include it."
        ),
        before="loader = torch.utils.data.DataLoader(dataset, num_workers=4)",
        after="loader = torchcompat.dataloader.DataLoader(dataset, num_workers=4)",
        rules=(
            PatchedMethod(
                f"{_DATA}.DataLoader.__init__",
                ":new_loader_leaving_numpy",
                when=has_workers_with_numpy,
            ),
        ),
        depth=10,
        link="https://github.com/pytorch/pytorch/pull/56488",
    ),
)
