"""Lists of uneven lengths, which numpy used to turn into arrays of objects."""

from torchcompat.catalog import _conditions
from torchcompat.catalog._shorthand import wrapped
from torchcompat.catalog.record import Break, Kind

# The functions that lists of uneven lengths were commonly given to.
_MAKING_ARRAYS = "array asanyarray asarray ascontiguousarray copy append delete ndim shape size"
_MAKING_ARRAYS += " random.choice random.permutation"


RECORDS = (
    Break(
        id="numpy-ragged",
        kind=Kind.LOUD,
        since="1.24",
        summary="lists of uneven lengths no longer become arrays of objects",
        explanation="`np.array`, `np.save` and others fell back to `dtype=object` for a list of images of several "
        "sizes, or of sentences of several lengths. Now that has to be asked for.",
        before="np.save(path, images)",
        after="np.save(path, np.array(images, dtype=object))",
        rules=(
            *wrapped("numpy", _MAKING_ARRAYS, ":convert", when=_conditions.is_ragged),
            *wrapped("numpy", "save savez savez_compressed", ":save", when=_conditions.saves_ragged),
        ),
        errors=(r"The requested array has an inhomogeneous shape",),
    ),
)
