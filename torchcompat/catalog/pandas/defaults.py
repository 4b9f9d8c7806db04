"""What pandas does differently without an error."""

import ast
from typing import TYPE_CHECKING, Optional

from torchcompat.catalog import _conditions
from torchcompat.catalog._signatures import old_default
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Pattern, Setting, Wrapped
from torchcompat.source.scopes import index_of

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_TABLES = ("pandas.DataFrame", "pandas.concat", "pandas.merge", "pandas.read_")


def replaces_a_pattern(site: "Site") -> bool:
    pattern, holder = site.constant("pat", 0), getattr(site.node, "value", None)
    is_pattern = isinstance(pattern, str) and len(pattern) > 1 and bool(set(pattern) & set(r"\[(|^$*+?."))
    return getattr(holder, "attr", "") == "str" and is_pattern and site.lacks("regex", 5)


def _is_column(site: "Site", node: Optional[ast.AST]) -> bool:
    """``table["name"]`` or ``table.name``, or one of pandas' indexers on either."""
    if isinstance(node, ast.Attribute) and node.attr in ("loc", "iloc", "at", "iat"):
        return isinstance(node.value, ast.Subscript) or _is_column(site, node.value)
    if not isinstance(node, (ast.Subscript, ast.Attribute)):
        return False
    is_row = getattr(node.value, "attr", "") in ("loc", "iloc")
    return is_row or site.inference.of(node.value).made_by.startswith(_TABLES)


def assigns_through_a_column(site: "Site") -> bool:
    targets = getattr(site.node, "targets", ())
    return site.file_imports("pandas") and any(
        isinstance(target, ast.Subscript) and _is_column(site, target.value) for target in targets
    )


def edits_a_column_in_place(site: "Site") -> bool:
    column = getattr(site.node, "value", None)
    is_named = isinstance(column, ast.Subscript) and isinstance(site.literal(index_of(column)), str)
    return site.constant("inplace") is True and (is_named or _is_column(site, column))


RECORDS = (
    Break(
        id="pandas-2-defaults",
        kind=Kind.SILENT,
        since="2.0",
        summary="`str.replace` takes its pattern literally, and `get_dummies` gives bools",
        explanation="A pattern of more than one character was a regular expression; now such a call replaces nothing. "
        "Dummies were bytes, so that `values` of a table with them was numeric.",
        before='text = table["text"].str.replace("[^a-z]", " ")',
        after='text = table["text"].str.replace("[^a-z]", " ", regex=True)',
        rules=(
            PatchedMethod(
                "pandas.core.strings.accessor.StringMethods.replace", ":replace", direct=True, when=replaces_a_pattern
            ),
            *old_default("pandas-2-defaults", "pandas:get_dummies", "dtype", 7, "uint8"),
        ),
        warnings=(r"The default value of regex will change",),
    ),
    Break(
        id="pandas-strings",
        kind=Kind.SILENT,
        since="3.0",
        summary="a column of text has a type of its own, and was of objects",
        explanation="Its `values` and `unique()` are no longer numpy's arrays, `dtype == object` is false, and it "
        "refuses numbers, so labels cannot be replaced by their ids in place.",
        before="table = pd.read_csv(path)",
        after="pd.options.future.infer_string = False\ntable = pd.read_csv(path)",
        rules=(Setting("pandas", ":text_as_objects", when=_conditions.only_in_a_run),),
        errors=(r"Invalid value '.*' for dtype 'str'", r"'(Arrow)?StringArray' object has no attribute"),
    ),
    Break(
        id="pandas-copy-on-write",
        kind=Kind.EXPLAINED,
        since="3.0",
        summary="an assignment through a column no longer reaches the table",
        explanation='Every selection now acts as a copy. `table["x"][i] = 0` and `table["x"].fillna(0, inplace=True)` '
        "only warn, and leave the table as it was. The array in `values` is read-only, and a column no longer widens "
        "its type to take a value.",
        before='table["x"].fillna(0, inplace=True)',
        after='table["x"] = table["x"].fillna(0)',
        rules=(
            Pattern("Assign", when=assigns_through_a_column),
            *(
                Pattern(f".{name}", when=edits_a_column_in_place)
                for name in ("fillna", "replace", "clip", "interpolate")
            ),
        ),
        errors=(
            r"assignment destination is read-only",
            r"Invalid value '.*' for dtype '(u?int|float|bool)\d*'",
        ),
        warnings=(r"ChainedAssignmentError",),
        signs=("pandas", "pd"),
        pins=("pandas<3",),
    ),
    Break(
        id="pandas-labels",
        kind=Kind.SILENT,
        since="1.0",
        summary="`concat` no longer sorts labels that differ, and `Series.argmax` is a position",
        explanation="`concat` sorted the other axis unless all its parts had the same labels there, which set the "
        "order of a model's features. `argmax` and `argmin` gave the label.",
        before="table = pd.concat([train, test])",
        after='table = pd.concat([pd.DataFrame({"b": [1]}), pd.DataFrame({"a": [2]})], sort=True)',
        rules=(
            Wrapped("pandas.concat", ":concat", when=_conditions.only_in_a_run),
            *(
                PatchedMethod(f"pandas.Series.arg{name}", ":label_of", direct=True, when=_conditions.only_in_a_run)
                for name in ("max", "min")
            ),
        ),
    ),
)
