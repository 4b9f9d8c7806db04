"""Names that left the import system and `ast`."""

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, MissingAttribute, Setting

_LITERALS = ("Num", "Str", "Bytes", "NameConstant", "Ellipsis")

RECORDS = (
    Break(
        id="find-loader",
        kind=Kind.LOUD,
        since="3.12",
        until="3.14",
        summary="`find_loader` and `get_loader` are gone",
        explanation="importlib's went in 3.12 and pkgutil's in 3.14. `importlib.util.find_spec` replaces them.",
        before='has_apex = pkgutil.find_loader("apex") is not None',
        after='has_apex = importlib.util.find_spec("apex") is not None',
        rules=(
            Missing("importlib.find_loader", ":find_loader_on_path"),
            Missing("pkgutil.find_loader", ":find_loader"),
            Missing("pkgutil.get_loader", ":get_loader"),
        ),
        errors=(r"(module '(pkgutil|importlib)' has no attribute|cannot import name) '(find|get)_loader'",),
    ),
    Break(
        id="ast-literals",
        kind=Kind.LOUD,
        since="3.14",
        summary="`ast.Num`, `ast.Str` and the other classes of literals are gone",
        explanation=(
            "Every literal is an `ast.Constant` with a `value`, and no longer has `n` and `s`. A visitor's "
            "`visit_Num` and the like are no longer called, which raises no error."
        ),
        before="is_number = isinstance(node, ast.Num)",
        after='import ast\nnode = ast.parse("1", mode="eval").body\n'
        "is_number = isinstance(node, ast.Constant) and type(node.value) in (int, float, complex)",
        rules=(
            *(Missing(f"ast.{name}", ":literal_class", given=(name,)) for name in _LITERALS),
            *(MissingAttribute(f"ast.Constant.{name}", ":value") for name in "ns"),
            Setting("ast", ":visit_by_class"),
        ),
        errors=(
            rf"module 'ast' has no attribute '({'|'.join(_LITERALS)})'",
            rf"cannot import name '({'|'.join(_LITERALS)})' from 'ast'",
            r"'Constant' object has no attribute '[ns]'",
        ),
    ),
)
