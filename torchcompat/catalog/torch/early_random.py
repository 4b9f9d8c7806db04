"""Random draws on the CPU that take from the generator what they took before torch 1.0."""

from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog._shorthand import wrapped
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Wrapped
from torchcompat.catalog.torch._shorthand import calls, methods
from torchcompat.catalog.torch.tensor.numbers import leaves_the_dtype_open

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_INIT = "torch.nn.init"
_FUNCTIONAL = "torch.nn.functional"
_IN_A_RUN = _conditions.only_in_a_run


def follows_a_seed(site: "Site") -> bool:
    return site.call is not None and site.file_has("manual_seed")


RECORDS = (
    Break(
        id="normal-stream",
        kind=Kind.SILENT,
        since="0.4",
        summary="`randn`, `normal_` and the layers that start from them draw other numbers for the same seed",
        explanation=(
            "A contiguous tensor of 16 or more elements is now filled in blocks, where each pair of elements took two "
            "double-precision draws. The distribution is the same."
        ),
        before="x = torch.randn(4, 4)",
        after="x = torch.empty(4, 4, 2)[..., 0].normal_().contiguous()  # a tensor with gaps is filled as before",
        rules=(
            Wrapped("torch.randn", ":randn", when=follows_a_seed),
            Wrapped("torch.normal", ":normal", when=follows_a_seed),
            *methods("normal_", ":fill_normal", follows_a_seed),
            PatchedMethod("torch.distributions.Normal.sample", ":sample_normal", when=_IN_A_RUN),
            # torch's layers and torchvision's models call the names with an underscore.
            *(
                PatchedMethod(f"{_INIT}.{name}_", ":fill_normal", when=_IN_A_RUN)
                for name in ("normal", "kaiming_normal")
            ),
            *wrapped(_INIT, "normal kaiming_normal xavier_normal xavier_normal_", ":fill_normal", when=follows_a_seed),
            *wrapped(_INIT, "orthogonal orthogonal_", ":orthogonal", when=follows_a_seed),
        ),
        depth=-5,
    ),
    Break(
        id="randint-float",
        kind=Kind.SILENT,
        since="1.0",
        summary="`torch.randint` gives an integer tensor, where it gave floats",
        explanation="In torch 0.4 the result had the default float type, so `/` kept the fraction.",
        before="noise = torch.randint(0, 256, shape)",
        after="noise = torch.randint(0, 256, shape, dtype=torch.float)",
        rules=(Wrapped("torch.randint", ":float_integers", when=leaves_the_dtype_open),),
        errors=(r"mean\(\): (could not infer output|input) dtype", r"Can only calculate the mean of floating types"),
        depth=-5,
        needs_proof=True,
    ),
    Break(
        id="bernoulli-stream",
        kind=Kind.SILENT,
        since="1.0",
        summary="`bernoulli` and dropout give other masks for the same seed than on torch 0.x",
        explanation=(
            "Each element took one double-precision draw. Since 1.0 a float tensor of probabilities takes "
            "single-precision ones, and since 0.4.1 MKL may make the mask for a single probability."
        ),
        before="mask = torch.bernoulli(probs)",
        after="mask = torch.bernoulli(probs.double()).float()",
        rules=(
            *calls("bernoulli", ":bernoulli", follows_a_seed),
            *methods("bernoulli_", ":fill_bernoulli", follows_a_seed),
            PatchedMethod("torch.distributions.Bernoulli.sample", ":sample_bernoulli", when=_IN_A_RUN),
            Wrapped(f"{_FUNCTIONAL}.dropout", ":drop_elements", when=_IN_A_RUN),
            *wrapped(_FUNCTIONAL, "dropout2d dropout3d", ":drop_channels", when=_IN_A_RUN),
            *(
                PatchedMethod(f"torch.nn.Dropout{form}.forward", ":dropout_layer", when=_IN_A_RUN)
                for form in ("", "2d", "3d")
            ),
            *(
                PatchedMethod(f"torch.nn.{name}.forward", ":recurrent_layer", when=_IN_A_RUN)
                for name in ("RNN", "LSTM", "GRU")
            ),
        ),
        depth=15,
        reads_version=True,
    ),
)
