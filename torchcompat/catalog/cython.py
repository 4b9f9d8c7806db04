"""Cython."""

from torchcompat.catalog._conditions import only_in_a_run
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Setting

RECORDS = (
    Break(
        id="cython-defaults",
        kind=Kind.SILENT,
        since="3.0",
        summary="Cython reads a `.pyx` file as Python 3, in which `/` between C integers no longer rounds down",
        explanation=(
            "It used to read one as Python 2 on any Python. Cython 3 also changed the type of `**` between C numbers, "
            "and lets C functions raise. numpy 2, which needs it, has dropped the type `np.int_t`, now `np.npy_long`, "
            "and flags such as `np.NPY_OWNDATA`, now `np.NPY_ARRAY_OWNDATA`."
        ),
        before='directives = {}  # for cythonize("nms.pyx", compiler_directives=directives)',
        after='directives = {"language_level": 2, "cpow": True, "legacy_implicit_noexcept": True}',
        rules=(Setting("Cython.Compiler.Main", ":compile_as_before", when=only_in_a_run),),
        errors=(r"'u?(int|long)_t' is not a type identifier", r"Cython\.Compiler\.Errors\.CompileError"),
    ),
)
