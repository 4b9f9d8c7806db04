"""Dropout's old masks for a seed, and its old result when it drops nothing."""

from typing import TYPE_CHECKING, Tuple

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import AddArgument, PatchedMethod, RewrittenMethod, Rule, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_FUNCTIONS = ("dropout", "dropout1d", "dropout2d", "dropout3d")
_LAYERS = "Dropout Dropout1d Dropout2d Dropout3d AlphaDropout FeatureAlphaDropout RNN LSTM GRU MultiheadAttention"


def is_assigned_as_a_weight(site: "Site") -> bool:
    user = site.scopes.parents[site.call] if site.call else None
    return any(getattr(target, "attr", "").startswith("weight") for target in getattr(user, "targets", ()))


def draws_after_a_seed(site: "Site") -> object:
    """Another mask for a seed matters only to a run that sets one."""
    is_recurrent = site.name.endswith(("RNN", "LSTM", "GRU", "Attention"))
    draws = site.call is not None and (site.passes("dropout") or not is_recurrent)
    return draws and (site.file_has("manual_seed") or _conditions.MAYBE)


def _drawing(way: str) -> Tuple[Rule, ...]:
    masks = f":{way}"
    return (
        *(Wrapped(f"torch.nn.functional.{name}", f"{masks}.drop", when=draws_after_a_seed) for name in _FUNCTIONS),
        Wrapped("torch.nn.functional.alpha_dropout", f"{masks}.drop_alpha", when=draws_after_a_seed),
        Wrapped("torch.nn.functional.feature_alpha_dropout", f"{masks}.drop_alpha", when=draws_after_a_seed),
        *(
            PatchedMethod(f"torch.nn.{name}.forward", f"{masks}.forward", when=draws_after_a_seed)
            for name in _LAYERS.split()
        ),
        Wrapped("torch.bernoulli", f"{masks}.bernoulli", when=draws_after_a_seed),
        RewrittenMethod("torch.Tensor.bernoulli", f"{masks}.bernoulli", when=draws_after_a_seed),
        RewrittenMethod("torch.Tensor.bernoulli_", f"{masks}.bernoulli_", when=draws_after_a_seed),
    )


RECORDS = (
    Break(
        id="dropout-training",
        kind=Kind.SILENT,
        since="1.0",
        summary="`F.dropout` with no `training` drops elements; it used to do nothing",
        explanation=(
            "The default was `training=False`, so a model that left it out was trained and tested with no dropout. "
            "Now the same call drops elements, after `eval()` too."
        ),
        before="F.dropout(x, 0.5)",
        after="F.dropout(x, 0.5, training=False)",
        rules=tuple(
            Wrapped(
                f"torch.nn.functional.dropout{form}",
                ":dropout",
                when=_conditions.lacking("training", 2),
                edit=AddArgument("training=False", when=_conditions.lacking("training", 2)),
            )
            for form in ("", "2d", "3d")
        ),
    ),
    Break(
        id="dropout-parameter",
        kind=Kind.SILENT,
        since="1.0",
        summary="`F.dropout` of a parameter returns the parameter itself when it drops nothing",
        explanation=(
            "It used to return a plain tensor. Code that drops weights assigns the result to a module, which now "
            "registers it as a parameter during evaluation, and refuses the next training step's tensor."
        ),
        before="self.rnn.weight_hh_l0 = F.dropout(self.raw, 0.5, self.training)",
        after="self.rnn.weight_hh_l0 = F.dropout(self.raw, 0.5, self.training).view_as(self.raw)",
        rules=(Wrapped("torch.nn.functional.dropout", ":new_tensor", when=is_assigned_as_a_weight),),
        errors=(r"cannot assign 'torch\.[\w.]+Tensor' as parameter 'weight\w*'",),
        depth=10,
    ),
    Break(
        id="dropout-stream-amd",
        kind=Kind.SILENT,
        since="2.0",
        summary="on processors that are not Intel's, dropout gives other masks for the same seed",
        explanation=(
            "torch 1 let MKL make its masks on Intel's processors alone, and drew each element on the others. The shim "
            "gives what torch 1 gives on this machine. Turn it off to get the masks of an Intel machine."
        ),
        before="torch.manual_seed(1)\nx = F.dropout(x, 0.5, True)",
        after="torch.manual_seed(1)\nx = F.dropout(x, 0.5, True)  # the same distribution, maybe another mask",
        rules=_drawing("by_element"),
        depth=20,
    ),
    Break(
        id="dropout-stream",
        kind=Kind.SILENT,
        since="2.7",
        summary="dropout and `bernoulli_` on the CPU give other masks for the same seed",
        explanation=(
            "Builds with MKL took one number from torch's generator and let MKL make the mask. Now every element takes "
            "its own. The distribution is the same, but a seeded run draws other values here and in every later call."
        ),
        before="torch.manual_seed(1)\nx = F.dropout(x, 0.5, True)",
        after="torch.manual_seed(1)\nx = F.dropout(x, 0.5, True)  # the same distribution, another mask",
        rules=_drawing("by_mkl"),
        depth=30,
    ),
    Break(
        id="dropout3d-batch",
        kind=Kind.SILENT,
        since="1.11",
        summary="`Dropout3d` drops whole samples of an input with four dimensions, where it dropped channels",
        explanation="Any input was a batch of channels. One with fewer than five dimensions is now a single sample.",
        before="F.dropout3d(images, 0.5, self.training)",
        after="F.dropout2d(images, 0.5, self.training)",
        rules=(
            Wrapped("torch.nn.functional.dropout3d", ":drop_channels", when=_conditions.only_in_a_run),
            PatchedMethod("torch.nn.Dropout3d.forward", ":drop_channels_layer", when=_conditions.only_in_a_run),
        ),
        depth=10,
        link="https://github.com/pytorch/pytorch/pull/69885",
    ),
)
