"""numpy's functions and methods that are gone, or that accept fewer kinds of argument than they did."""

import ast
from typing import TYPE_CHECKING, Optional, Tuple

from torchcompat.catalog import _conditions
from torchcompat.catalog._shorthand import wrapped
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, MissingModule, Rename, RewrittenMethod, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_BUILTINS = {
    **{name: name for name in ("bool", "complex", "float", "int", "object", "str")},
    "long": "int",
    "unicode": "str",
}
_RENAMED_IN_2 = {
    "numpy:inf": "Inf Infinity PINF infty",
    "numpy:nan": "NAN NaN",
    "numpy:bool_": "bool8",
    "numpy:bytes_": "bytes0 string_",
    "numpy:str_": "str0 unicode_",
    "numpy:intp": "int0",
    "numpy:uintp": "uint0",
    "numpy:float64": "float_",
    "numpy:longdouble": "longfloat",
    "numpy:complex64": "singlecomplex",
    "numpy:complex128": "cfloat complex_",
    "numpy:clongdouble": "clongfloat longcomplex",
    "numpy:object_": "object0",
    "numpy:void": "void0",
    "numpy:all": "alltrue",
    "numpy:any": "sometrue",
    "numpy:prod": "product",
    "numpy:cumprod": "cumproduct",
    "numpy:round": "round_",
    "numpy:asmatrix": "mat",
    "numpy:pad": "lib.pad",
    "numpy.lib.npyio:DataSource": "DataSource",
    "ast:literal_eval": "safe_eval",
}
_EXCEPTIONS = "AxisError ComplexWarning ModuleDeprecationWarning RankWarning TooHardError VisibleDeprecationWarning"
_REWRITTEN_FOR_2 = "NINF NZERO PZERO asfarray cast issubsctype math msort obj2sctype sctypes"
_PRIVATE_MODULES = "arraypad arraysetops function_base histograms index_tricks nanfunctions polynomial shape_base"
_PRIVATE_MODULES += " twodim_base type_check ufunclike utils"
_FROM_NPYIO = "fromregex genfromtxt load loadtxt packbits save savetxt savez savez_compressed unpackbits"
_FROM_STRIDE_TRICKS = "broadcast_arrays broadcast_shapes broadcast_to"


def is_alias_of_builtin(site: "Site") -> bool:
    """numpy 2 has `bool` and `long` again, as types of its own, which only a test of type tells apart."""
    tests = (site.names.of(getattr(outer, "func", None)) for outer in site.scopes.ancestors(site.node))
    return site.spelling not in ("bool", "long") or "builtins.isinstance" not in tests


def takes_lazy_iterable(site: "Site") -> bool:
    argument = site.inference.definition(site.argument("tup", 0))
    is_view = site.value("tup", 0).made_by in ("builtins.map", "builtins.zip", "builtins.filter", ".values")
    return is_view or isinstance(argument, ast.GeneratorExp)


_OLD_KEYWORD = _conditions.passing("normed", "newshape", "interpolation")


def _renamed(old: str, new: str) -> Optional[Rename]:
    """The other name, where that is at the top level too."""
    return Rename(new.replace(":", ".")) if new.startswith("numpy:") and "." not in old else None


def _errors_for(*names: str) -> Tuple[str, ...]:
    """The errors for names that left numpy's top level."""
    name = "(" + "|".join(names) + ")"
    return (
        rf"module 'numpy' has no attribute '{name}'",
        rf"cannot import name '{name}' from 'numpy'",
        rf"`np\.{name}` was removed",
    )


RECORDS = (
    Break(
        id="numpy-aliases",
        kind=Kind.LOUD,
        since="1.24",
        summary="`np.int`, `np.float`, `np.object` and the like are gone",
        explanation="They were other names for Python's own types, so `np.float` is `float`, which as a dtype means "
        "float64. Replacing it with `np.float32` changes results.",
        before="cells = corners.astype(np.int)",
        after="cells = corners.astype(int)",
        rules=(
            *(
                Missing(f"numpy.{old}", f"builtins:{new}", edit=Rename(f"builtins.{new}", when=is_alias_of_builtin))
                for old, new in _BUILTINS.items()
            ),
            Missing("numpy.typeDict", "numpy:sctypeDict", edit=Rename("numpy.sctypeDict")),
            Missing("numpy.warnings", ":warnings"),
        ),
        errors=_errors_for(*_BUILTINS, "typeDict", "warnings"),
    ),
    Break(
        id="numpy-2-names",
        kind=Kind.LOUD,
        since="2.0",
        summary="`np.Inf`, `np.NaN`, `np.float_`, `np.product` and other second names are gone",
        explanation="numpy 2 kept one name for each constant, type and function, moved its exceptions to "
        "`numpy.exceptions`, and made most modules of `numpy.lib` private.",
        before="best = np.Inf",
        after="best = np.inf",
        rules=(
            *(
                Missing(f"numpy.{old}", new, edit=_renamed(old, new))
                for new, names in _RENAMED_IN_2.items()
                for old in names.split()
            ),
            *(Missing(f"numpy.{name}", f"numpy.exceptions:{name}") for name in _EXCEPTIONS.split()),
            *(Missing(f"numpy.{name}", f":{name}") for name in _REWRITTEN_FOR_2.split()),
            *(MissingModule(f"numpy.lib.{name}", f"numpy.lib._{name}_impl") for name in _PRIVATE_MODULES.split()),
            *(Missing(f"numpy.lib.npyio.{name}", f"numpy:{name}") for name in _FROM_NPYIO.split()),
            *(Missing(f"numpy.lib.stride_tricks.{name}", f"numpy:{name}") for name in _FROM_STRIDE_TRICKS.split()),
            *(Missing(f"numpy.core.numeric.{name}", "numpy:inf") for name in ("Inf", "Infinity", "infty")),
            Missing("numpy.core.numeric.NaN", "numpy:nan"),
            Missing("numpy.core.defchararray", "numpy.char:"),
            MissingModule("numpy.core.umath_tests", "torchcompat.legacy.numpy._umath_tests"),
        ),
        errors=(
            *_errors_for(*" ".join((*_RENAMED_IN_2.values(), _EXCEPTIONS, _REWRITTEN_FOR_2)).split()),
            r"module 'numpy\.lib' has no attribute 'pad'",
            r"No module named 'numpy\.(lib\.\w+|core\.umath_tests)'",
            r"cannot import name '\w+' from 'numpy\.(lib\.npyio|lib\.stride_tricks|core\.numeric)'",
        ),
    ),
    Break(
        id="numpy-functions",
        kind=Kind.LOUD,
        since="1.18",
        summary="`np.asscalar`, `np.trapz`, `np.in1d` and other functions are gone",
        explanation="They went one by one: `rank` in 1.18, `loads` in 1.22, `asscalar` and `alen` in 1.23, `trapz` and "
        "`in1d` in 2.4, `row_stack` and `chararray` in 2.5.",
        before="area = np.asscalar(np.trapz(precision, recall))",
        after="area = np.trapezoid(precision, recall).item()",
        rules=(
            Missing("numpy.rank", "numpy:ndim", edit=Rename("numpy.ndim")),
            Missing("numpy.loads", "pickle:loads"),
            Missing("numpy.trapz", "numpy:trapezoid"),
            Missing("numpy.row_stack", "numpy:vstack", edit=Rename("numpy.vstack")),
            MissingModule("numpy.linalg.linalg", "numpy.linalg._linalg"),
            Missing("numpy.chararray", "numpy.char:chararray"),
            *(Missing(f"numpy.{name}", f":{name}") for name in ("alen", "asscalar", "in1d")),
        ),
        errors=_errors_for("rank", "loads", "trapz", "row_stack", "chararray", "alen", "asscalar", "in1d"),
    ),
    Break(
        id="numpy-methods",
        kind=Kind.LOUD,
        since="2.0",
        summary="arrays have no `ptp`, `itemset` or `newbyteorder`",
        explanation="numpy 2 left these to `np.ptp`, to indexing, and to the dtype's own `newbyteorder`.",
        before="spread = depth.ptp()",
        after="spread = np.ptp(depth)",
        rules=tuple(
            RewrittenMethod(
                f"numpy.ndarray.{name}",
                f":{name}",
                when=lambda site: site.call and (site.receiver.array or site.spelling != "newbyteorder"),
            )
            for name in ("ptp", "itemset", "newbyteorder")
        )
        + tuple(RewrittenMethod(f"numpy.generic.{name}", f":{name}") for name in ("ptp", "newbyteorder")),
        errors=(
            r"`(ptp|itemset|newbyteorder)` was removed from the ndarray class",
            r"'numpy\.ndarray' object has no attribute '(ptp|itemset|newbyteorder)'",
        ),
    ),
    Break(
        id="numpy-bytes",
        kind=Kind.LOUD,
        since="2.3",
        summary="`tostring` and the binary mode of `np.fromstring` are gone",
        explanation="`tobytes` is the same as `tostring`. `np.frombuffer` differs from `fromstring` in sharing the "
        "buffer's memory, so its result is read-only unless it is copied.",
        before="pixels = np.fromstring(image.tostring(), np.uint8)",
        after="pixels = np.frombuffer(image.tobytes(), np.uint8).copy()",
        rules=(
            RewrittenMethod(
                "numpy.ndarray.tostring",
                ":tostring",
                when=_conditions.is_called_bare,
                edit=Rename("tobytes", when=lambda site: site.receiver.array),
            ),
            RewrittenMethod("numpy.generic.tostring", ":tostring"),
            Wrapped("numpy.fromstring", ":fromstring", when=_conditions.lacking("sep", 3)),
        ),
        errors=(r"'numpy\.\w+' object has no attribute 'tostring'", r"The binary mode of fromstring is removed"),
    ),
    Break(
        id="numpy-float-count",
        kind=Kind.LOUD,
        since="1.18",
        summary="`np.linspace` refuses a float as the number of points",
        explanation="`linspace`, `logspace` and `geomspace` truncated `num`, so the result of a division or of "
        "`np.round` could be passed as it was.",
        before="steps = np.linspace(0.5, 0.95, np.round(0.45 / 0.05) + 1)",
        after="steps = np.linspace(0.5, 0.95, int(np.round(0.45 / 0.05) + 1))",
        rules=wrapped(
            "numpy", "linspace logspace geomspace", ":with_float_count", when=lambda site: site.value("num", 2).floating
        ),
        errors=(
            r"cannot be safely interpreted as an integer",
            r"'(numpy\.)?float\d*' object cannot be interpreted as an integer",
        ),
    ),
    Break(
        id="numpy-copy-false",
        kind=Kind.LOUD,
        since="2.0",
        summary="`np.array(x, copy=False)` raises where it needs a copy",
        explanation="`copy=False` meant to copy only if needed. It now means never.",
        before="pixels = np.array(image, np.int32, copy=False)",
        after="pixels = np.asarray(image, np.int32)",
        rules=wrapped(
            "numpy",
            "array",
            ":copy_if_needed",
            when=lambda site: site.constant("copy") is False and (site.argument("dtype", 1) or not site.left.array),
        ),
        errors=(r"Unable to avoid copy while creating an array",),
        depth=10,
    ),
    Break(
        id="numpy-stack-iterable",
        kind=Kind.LOUD,
        since="1.25",
        summary="`np.stack` and the like refuse generators",
        explanation="They took any iterable, such as a generator, a `map` or a dictionary's values.",
        before="batch = np.vstack(read(name) for name in names)",
        after="batch = np.vstack([read(name) for name in names])",
        rules=wrapped("numpy", "stack hstack vstack dstack column_stack", ":stack_iterable", when=takes_lazy_iterable),
        errors=(r'arrays to stack must be passed as a "sequence" type',),
    ),
    Break(
        id="numpy-keywords",
        kind=Kind.LOUD,
        since="1.24",
        summary="numpy's keywords `normed`, `newshape` and `interpolation` are gone",
        explanation="The histograms' `normed` is `density` from 1.24. From 2.4 `reshape`'s `newshape` is `shape`, and "
        "the quantiles' `interpolation` is `method`, and `corrcoef` lacks `bias` and `ddof`, which did nothing.",
        before="heights, edges = np.histogram(errors, normed=True)",
        after="heights, edges = np.histogram(errors, density=True)",
        rules=(
            *wrapped("numpy", "histogram", ":histogram", when=_OLD_KEYWORD),
            *wrapped("numpy", "corrcoef", ":corrcoef", when=_conditions.passing("bias", "ddof")),
            *wrapped("numpy", "histogram2d histogramdd reshape", ":with_old_keywords", when=_OLD_KEYWORD),
            *wrapped("numpy", "percentile quantile nanpercentile nanquantile", ":with_old_keywords", when=_OLD_KEYWORD),
        ),
        errors=(
            r"(histogram\w*|reshape|\w+tile)\(\) got an unexpected keyword argument '(normed|newshape|interpolation)'",
            r"corrcoef\(\) (got an unexpected keyword argument|takes from 1 to 3)",
        ),
    ),
)
