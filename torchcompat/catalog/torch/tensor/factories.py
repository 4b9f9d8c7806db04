"""Functions that make tensors."""

from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import AddArgument, Syntax, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site


def fills_with_an_integer(site: "Site") -> bool:
    fill = site.constant("fill_value", 1)
    return (
        isinstance(fill, int) and site.lacks("dtype") and site.lacks("out") and site.chained not in _conditions._CASTS
    )


RECORDS = (
    Break(
        id="full-dtype",
        kind=Kind.SILENT,
        since="1.6",
        summary="torch.full(size, 1) is an integer tensor, where it was float",
        explanation=(
            "The dtype was the default float type whatever the fill value. It now follows the value, so a GAN's "
            "labels are integers, which BCELoss refuses and which lose the fraction of a later fill_(0.9)."
        ),
        before="label = torch.full((n,), 1)",
        after="label = torch.full((n,), 1, dtype=torch.float)",
        rules=(Wrapped("torch.full", ":full", when=fills_with_an_integer),),
        errors=(r"Providing a bool or integral fill value without setting", r"Found dtype Long but expected Float"),
        link="https://github.com/pytorch/pytorch/pull/41912",
    ),
    Break(
        id="linspace-steps",
        kind=Kind.LOUD,
        since="1.11",
        summary="torch.linspace and logspace need the number of steps",
        explanation="It used to default to 100.",
        before="thresholds = torch.linspace(0, 1)",
        after="thresholds = torch.linspace(0, 1, steps=100)",
        rules=tuple(
            Wrapped(
                f"torch.{name}",
                ":with_100_steps",
                when=_conditions.lacking("steps", 2),
                edit=AddArgument("steps=100"),
            )
            for name in ("linspace", "logspace")
        ),
        errors=(
            r"l(in|og)space\(\) missing 1 required positional argument",
            r"l(in|og)space\(\) received an invalid combination of arguments",
        ),
    ),
    Break(
        id="integer-constructor",
        kind=Kind.LOUD,
        since="1.5",
        summary="LongTensor and the like refuse a list of float tensors or of numpy's floats",
        explanation=(
            "Each item was cut to an integer, and one that was out of range wrapped around. Float tensors are refused "
            "from torch 1.5, numpy's floats from Python 3.10, and numbers out of range from torch 1.13."
        ),
        before="torch.LongTensor([box[0], box[1]])",
        after="torch.LongTensor([int(box[0]), int(box[1])])",
        rules=(
            Syntax(
                "LongTensor()",
                ":from_any_numbers",
                on=("builtins.type", "types.BuiltinFunctionType"),
                when=_conditions.only_in_a_run,
            ),
        ),
        errors=(
            r"only integer tensors of a single element can be converted to an index",
            r"'numpy\.float(16|32)' object cannot be interpreted as an integer",
            r"value cannot be converted to type u?int\d+(_t)? without overflow",
        ),
        signs=("LongTensor", "IntTensor", "ShortTensor", "CharTensor", "ByteTensor", "tensor"),
        until="1.13",
        depth=10,
    ),
)
