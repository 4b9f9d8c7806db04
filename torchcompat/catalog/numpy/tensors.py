"""Lists of torch's tensors, in which numpy took each tensor of one element for a number or an object."""

from torchcompat.catalog import _conditions
from torchcompat.catalog._shorthand import wrapped
from torchcompat.catalog.record import Break, Kind

_TAKING_LISTS = "amax amin append argmax argmin argsort array asanyarray asarray cumsum max min sum"

RECORDS = (
    Break(
        id="numpy-of-losses",
        kind=Kind.LOUD,
        since="1.20",
        summary="numpy refuses a list of losses that still need gradients",
        explanation=(
            "It kept the tensors as objects, or took each for a number if a dtype was given. Now it asks each for an "
            "array, which torch refuses."
        ),
        before="np.array(losses, dtype=float)",
        after="np.array([loss.item() for loss in losses], dtype=float)",
        rules=wrapped("numpy", _TAKING_LISTS, ":keep_as_objects", when=_conditions.only_in_a_run),
        errors=(r"Can't call numpy\(\) on (Tensor|Variable) that requires grad",),
        depth=20,
    ),
    Break(
        id="numpy-of-vectors",
        kind=Kind.SILENT,
        since="1.20",
        summary="np.array of one-element tensors keeps their dimensions, where it gave a flat array",
        explanation=(
            "Each tensor was taken for a number. A list of n tensors of shape (1,) now gives shape (n, 1), which "
            "broadcasts against a vector to (n, n)."
        ),
        before="np.array(values)",
        after="np.array([value.item() for value in values], dtype=np.float32)",
        rules=wrapped("numpy", "array asanyarray asarray", ":take_as_numbers", when=_conditions.only_in_a_run),
        depth=10,
    ),
)
