"""Distributions, and sampling from categories."""

from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import AddArgument, PatchedMethod, Pattern, RewrittenMethod, When, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_BASE = "torch.distributions.Distribution"
_CATEGORICAL = "torch.distributions.Categorical"


def draws_one_with_replacement(offset: int) -> When:
    return lambda site: site.constant("num_samples", offset) == 1 and site.constant("replacement", offset + 1) is True


def samples_several(site: "Site") -> bool:
    return any(sample.argument("sample_shape", 0) for sample in site.calls_of("sample"))


def scores_values(site: "Site") -> bool:
    """The distributions that are often asked about values outside their support, such as grey pixels."""
    return _conditions.is_called(site) and not site.passes("validate_args") and site.file_has("log_prob")


RECORDS = (
    Break(
        id="distribution-validation",
        kind=Kind.SILENT,  # today's code must keep the error, which is how it learns of a NaN
        since="1.8",
        summary="distributions refuse parameters and values outside their range",
        explanation=(
            "They checked nothing unless asked to. Old code scores grey pixels with Bernoulli and fractional counts "
            "with Poisson, gives Normal a scale of zero, and passes Python numbers to `log_prob`."
        ),
        before="Bernoulli(probs).log_prob(grey_pixels)",
        after="Bernoulli(probs, validate_args=False).log_prob(grey_pixels)",
        rules=(
            PatchedMethod(f"{_BASE}.__init__", ":init_unchecked"),
            PatchedMethod(f"{_BASE}._validate_sample", ":accept_any_sample"),
            PatchedMethod(f"{_BASE}.set_default_validate_args", ":set_default"),
            *(
                Pattern(f"torch.distributions.{name}", when=scores_values)
                for name in ("Bernoulli", "Binomial", "Multinomial", "OneHotCategorical", "Poisson")
            ),
        ),
        errors=(
            r"Expected (parameter \w+|value argument) .* to (satisfy the constraint|be within the support)",
            r"The parameter \w+ has invalid values",
            r"The value argument (must be within the support|to log_prob must be a Tensor)",
        ),
        link="https://github.com/pytorch/pytorch/pull/48743",
    ),
    Break(
        id="normal-negative-std",
        kind=Kind.SILENT,  # as above
        since="1.9",
        summary="a normal sample refuses a standard deviation that is negative",
        explanation="It multiplied unit noise by whatever it was given, so a policy could use a layer's raw output. "
        "NaN, from a run that has diverged, gives the same error.",
        before="action = Normal(mean, layer(state)).sample()",
        after="action = (mean + layer(state) * torch.randn_like(mean)).detach()",
        rules=(
            Wrapped("torch.normal", ":normal", when=_conditions.only_in_a_run),
            PatchedMethod("torch.distributions.Normal.sample", ":sample_normal", when=_conditions.only_in_a_run),
        ),
        errors=(r"normal expects all elements of std >= 0",),
    ),
    Break(
        id="single-draw-stream",
        kind=Kind.SILENT,
        since="2.0",
        written_from="1.6",
        summary="`Categorical.sample()` picks other actions for the same seed",
        explanation=(
            "One sample with replacement took one random number for each row. Now it takes one for each category. "
            "The distribution is the same, but a seeded run draws other values here and in every later call."
        ),
        before="torch.manual_seed(1)\naction = Categorical(probs).sample()",
        after="torch.manual_seed(1)\naction = Categorical(probs).sample()  # the same distribution, another sample",
        rules=(
            PatchedMethod(f"{_CATEGORICAL}.sample", ":sample_one", when=_conditions.is_called),
            Wrapped("torch.multinomial", ":draw_one", when=draws_one_with_replacement(1)),
            RewrittenMethod("torch.Tensor.multinomial", ":draw_one", when=draws_one_with_replacement(0)),
        ),
        depth=10,
    ),
    Break(
        id="categorical-order",
        kind=Kind.SILENT,
        since="1.5",
        summary="several samples of a batch of categories come in another order for the same seed",
        explanation=(
            "The whole batch was sampled once, and then again. Now each row gets all its samples before the next. "
            "`Multinomial` and `OneHotCategorical` sample in this way too."
        ),
        before="Categorical(probs).sample((5,))",
        after="Categorical(probs.expand(5, *probs.shape)).sample()  # the same distribution, other samples",
        rules=(PatchedMethod(f"{_CATEGORICAL}.sample", ":sample_several", when=samples_several),),
        depth=20,
        link="https://github.com/pytorch/pytorch/pull/34900",
    ),
    Break(
        id="multinomial-count",
        kind=Kind.LOUD,
        since="0.4",
        summary="`multinomial()` needs the number of samples",
        explanation="A Variable's method drew one sample unless told otherwise.",
        before="action = probs.multinomial()",
        after="action = probs.multinomial(1)",
        rules=(
            RewrittenMethod(
                "torch.Tensor.multinomial",
                ":count_of_one",
                when=_conditions.lacking("num_samples", 0),
                edit=AddArgument("num_samples=1"),
            ),
            Wrapped(
                "torch.multinomial",
                ":count_of_one",
                when=_conditions.lacking("num_samples", 1),
                edit=AddArgument("num_samples=1"),
            ),
        ),
        errors=(r"multinomial\(\) missing 1 required positional arguments?: .num_samples",),
        depth=-10,
    ),
    Break(
        id="gumbel-stream",
        kind=Kind.SILENT,
        since="1.1",
        summary="`gumbel_softmax` draws other noise for the same seed",
        explanation="The noise was made from uniform numbers, and is now made from exponential ones.",
        before="y = F.gumbel_softmax(logits, tau)",
        after="y = F.softmax((logits - torch.log(1e-10 - torch.log(torch.rand_like(logits) + 1e-10))) / tau, -1)",
        rules=(Wrapped("torch.nn.functional.gumbel_softmax", ":gumbel_softmax", when=_conditions.is_used),),
        link="https://github.com/pytorch/pytorch/pull/13339",
    ),
)
