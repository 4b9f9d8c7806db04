"""Dropout's masks, and what it returns."""

from typing import Tuple

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Member, Method, Rule, Wrapped

_DROPOUT = "torchcompat.legacy.dropout"
_FUNCTIONS = ("dropout", "dropout1d", "dropout2d", "dropout3d")
_LAYERS = "Dropout Dropout1d Dropout2d Dropout3d AlphaDropout FeatureAlphaDropout RNN LSTM GRU MultiheadAttention"


def _drawing(way: str) -> Tuple[Rule, ...]:
    masks = f"{_DROPOUT}:{way}"
    return (
        *(Wrapped(f"torch.nn.functional.{name}", f"{masks}.drop") for name in _FUNCTIONS),
        Wrapped("torch.nn.functional.alpha_dropout", f"{masks}.drop_alpha"),
        Wrapped("torch.nn.functional.feature_alpha_dropout", f"{masks}.drop_alpha"),
        *(Member(f"torch.nn.{name}.forward", f"{masks}.forward") for name in _LAYERS.split()),
        Wrapped("torch.bernoulli", f"{masks}.bernoulli"),
        Method("torch.Tensor.bernoulli", f"{masks}.bernoulli"),
        Method("torch.Tensor.bernoulli_", f"{masks}.bernoulli"),
    )


RECORDS = (
    Break(
        id="dropout-parameter",
        kind=Kind.SILENT,
        library="torch",
        since="1.0",
        summary="`F.dropout` of a parameter returns the parameter itself when it drops nothing",
        explanation=(
            "It used to return a plain tensor. Code that drops weights assigns the result to a module, which now "
            "registers it as a parameter during evaluation, and refuses the next training step's tensor."
        ),
        before="self.rnn.weight_hh_l0 = F.dropout(self.raw, 0.5, self.training)",
        after="self.rnn.weight_hh_l0 = F.dropout(self.raw, 0.5, self.training).view_as(self.raw)",
        rules=(Wrapped("torch.nn.functional.dropout", f"{_DROPOUT}:new_tensor"),),
        errors=(r"cannot assign 'torch\.[\w.]+Tensor' as parameter 'weight\w*'",),
        measured=False,
    ),
    Break(
        id="dropout-stream-amd",
        kind=Kind.SILENT,
        library="torch",
        since="2.0",
        summary="on processors that are not Intel's, dropout gives other masks for the same seed",
        explanation=(
            "torch 1 let MKL make its masks on Intel's processors alone, and drew each element on the others. The shim "
            "gives what torch 1 gives on this machine. Turn it off to get the masks of an Intel machine."
        ),
        before="torch.manual_seed(1)\nx = F.dropout(x, 0.5, True)",
        after="torch.manual_seed(1)\nx = F.dropout(x, 0.5, True)  # the same distribution, maybe another mask",
        rules=_drawing("by_element"),
    ),
    Break(
        id="dropout-stream",
        kind=Kind.SILENT,
        library="torch",
        since="2.7",
        summary="dropout and `bernoulli_` on the CPU give other masks for the same seed",
        explanation=(
            "Builds with MKL took one number from torch's generator and let MKL make the mask. Now every element takes "
            "its own. The distribution is the same, but a seeded run draws other values here and in every later call."
        ),
        before="torch.manual_seed(1)\nx = F.dropout(x, 0.5, True)",
        after="torch.manual_seed(1)\nx = F.dropout(x, 0.5, True)  # the same distribution, another mask",
        rules=_drawing("by_mkl"),
    ),
)
