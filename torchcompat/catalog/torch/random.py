"""Random draws on the CPU that take from the generator what they took in torch 1.0."""

import ast
from typing import TYPE_CHECKING, Tuple

from torchcompat.catalog import _conditions
from torchcompat.catalog._shorthand import wrapped
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Pattern, RewrittenMethod, Rule, Wrapped
from torchcompat.catalog.torch._shorthand import methods

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_WIDE_RANGE = 2**28
_SHUFFLING = "torchcompat.legacy.torch.data.shuffling"
_WEIGHTED = "torch.utils.data.WeightedRandomSampler"


def draws_from_a_wide_range(site: "Site") -> bool:
    for bound in site.call.args[:2] if site.call else ():
        numbers = [number for number in map(site.literal, ast.walk(bound)) if isinstance(number, (int, float))]
        is_power = any(isinstance(node, (ast.Pow, ast.LShift)) for node in ast.walk(bound))
        if any(_WIDE_RANGE <= number <= 2**32 or (is_power and 28 <= number <= 32) for number in numbers):
            return True
    return False


def is_of_torch(site: "Site") -> bool:
    """numpy's generators have a `multinomial` too."""
    return site.call is not None and not site.mentions(site.node, "rng", "random")


def draws_each_once(site: "Site") -> bool:
    return site.constant("replacement", 2) is False


def is_of_a_transpose(site: "Site") -> bool:
    return site.left.strided


def _initializers(names: str, use: str) -> Tuple[Rule, ...]:
    """Each with its final underscore and without."""
    return wrapped("torch.nn.init", " ".join(f"{name} {name}_" for name in names.split()), use, when=is_of_a_transpose)


RECORDS = (
    Break(
        id="multinomial-stream",
        kind=Kind.SILENT,
        since="1.6",
        summary="multinomial picks other samples for the same seed",
        explanation=(
            "Sampling without replacement, or a single sample, uses another algorithm. The distribution is the same, "
            "but a seeded run draws other values here and in every later call."
        ),
        before="torch.manual_seed(1)\nword = torch.multinomial(weights, 1)",
        after="torch.manual_seed(1)\nword = torch.multinomial(weights, 1)  # the same distribution, another sample",
        rules=(
            Wrapped("torch.multinomial", ":multinomial", when=_conditions.is_used),
            RewrittenMethod("torch.Tensor.multinomial", ":multinomial", when=is_of_torch),
            PatchedMethod("torch.distributions.Categorical.sample", ":sample_category", when=_conditions.is_called),
        ),
        link="https://github.com/pytorch/pytorch/pull/39742",
    ),
    Break(
        id="multinomial-keys",
        kind=Kind.SILENT,
        since="1.8",
        written_from="1.6",
        summary="multinomial without replacement picks other samples than torch 1.6 and 1.7 did",
        explanation=(
            "Each category gets a random key, and the largest keys win. The keys were made from uniform numbers, and "
            "are now made from exponential ones. The distribution is the same."
        ),
        before="picks = torch.multinomial(weights, 2)",
        after="picks = (torch.rand_like(weights).log() / weights).topk(2).indices",
        rules=(
            Wrapped("torch.multinomial", ":by_uniform_keys", when=_conditions.is_used),
            RewrittenMethod("torch.Tensor.multinomial", ":by_uniform_keys", when=is_of_torch),
            PatchedMethod(f"{_WEIGHTED}.__init__", f"{_SHUFFLING}:new_keyed_sampler", when=draws_each_once),
            PatchedMethod(f"{_WEIGHTED}.__iter__", f"{_SHUFFLING}:draw_by_keys"),  # for copies
        ),
        depth=1,
    ),
    Break(
        id="truncated-normal-stream",
        kind=Kind.SILENT,
        since="2.12",
        summary="`trunc_normal_` gives other weights for the same seed",
        explanation=(
            "It took one uniform number for each element, through the inverse of the normal distribution function. "
            "Now it draws until a number lies within the bounds, so every later draw of a seeded run differs too."
        ),
        before="nn.init.trunc_normal_(weights)",
        after="weights.uniform_(-math.erf(2**0.5), math.erf(2**0.5)).erfinv_().mul_(2**0.5)",
        rules=(
            PatchedMethod("torch.nn.init.trunc_normal_", ":truncated_normal", when=_conditions.only_in_a_run),
            Pattern("torch.nn.init.trunc_normal_", when=_conditions.is_called),
        ),
        link="https://github.com/pytorch/pytorch/pull/174997",
    ),
    Break(
        id="random-range",
        kind=Kind.SILENT,
        since="2.7",
        summary="random_(0, 2**31 - 1) and randint over a wide range give other numbers for the same seed",
        explanation=(
            "A range of 2**28 or more now takes 64 bits from the generator for each number, where it took 32. Old "
            "loaders draw their workers' seeds this way, so every later draw of a seeded run differs too."
        ),
        before="seed = torch.LongTensor(1).random_(0, 2**31 - 1)",
        after="seed = torch.LongTensor(1).random_(0, 2**31 - 1)  # as random as before, but another number",
        rules=(
            RewrittenMethod("torch.Tensor.random_", ":random_", when=draws_from_a_wide_range),
            Wrapped("torch.randint", ":randint", when=draws_from_a_wide_range),
            Wrapped("torch.randint_like", ":randint", when=draws_from_a_wide_range),
        ),
    ),
    Break(
        id="draw-order",
        kind=Kind.SILENT,
        since="1.5",
        summary="randn_like, normal_ and random_ put a seed's numbers in other places of a transposed tensor",
        explanation="They filled the elements in the order of their indices, and now fill them in the order of memory.",
        before="noise = torch.randn_like(x.t())",
        after="noise = torch.randn_like(x.t(), memory_format=torch.contiguous_format)",
        rules=(
            *wrapped("torch", "randn_like randint_like", ":draw_like", when=is_of_a_transpose),
            *methods("cauchy_ exponential_ log_normal_ normal_ random_", ":draw_into", is_of_a_transpose),
            *_initializers("normal kaiming_normal xavier_normal sparse", ":draw_weights"),
        ),
        depth=-10,
        link="https://github.com/pytorch/pytorch/pull/33663",
    ),
    Break(
        id="uniform-order",
        kind=Kind.SILENT,
        since="1.6",
        summary="rand_like, uniform_ and bernoulli_ put a seed's numbers in other places of a transposed tensor",
        explanation="The change of draw-order reached these a release later.",
        before="noise = torch.rand_like(x.t())",
        after="noise = torch.rand_like(x.t(), memory_format=torch.contiguous_format)",
        rules=(
            Wrapped("torch.rand_like", ":uniform_like", when=is_of_a_transpose),
            *methods("bernoulli_ uniform_", ":uniform_into", is_of_a_transpose),
            *_initializers("uniform kaiming_uniform xavier_uniform", ":uniform_weights"),
        ),
        depth=-10,
        link="https://github.com/pytorch/pytorch/pull/35580",
    ),
)
