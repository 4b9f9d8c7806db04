"""The methods and names that each of pandas 1, 2 and 3 removed."""

from typing import TYPE_CHECKING, Tuple

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, MissingAttribute, Rule, When

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_BOTH = "DataFrame Series"
_UNSEEN = _conditions.only_in_a_run


def may_be_pandas(site: "Site") -> bool:
    return site.file_imports("pandas") and not (site.receiver.tensor or site.receiver.array or site.receiver.builtin)


def appends_rows(site: "Site") -> bool:
    return site.passes("ignore_index") or site.receiver.made_by in ("pandas.DataFrame", "pandas.read_csv")


def _missing(classes: str, names: str, when: When = may_be_pandas) -> Tuple[Rule, ...]:
    return tuple(
        MissingAttribute(f"pandas.{cls}.{name}", f":{name}", when=when)
        for cls in classes.split()
        for name in names.split()
    )


RECORDS = (
    Break(
        id="pandas-1-methods",
        kind=Kind.LOUD,
        since="1.0",
        summary="`as_matrix`, `ix`, `get_value` and `set_value` are gone",
        explanation="`ix` took labels, as `loc` does, but on an axis whose labels were not integers it took an integer "
        "for a position, as `iloc` does.",
        before="points = table.ix[i, 1:].as_matrix()",
        after="points = table.loc[i].iloc[1:].to_numpy()",
        rules=(
            *_missing(_BOTH, "as_matrix get_values ix get_value set_value"),
            *_missing("Series", "nonzero", _UNSEEN),
        ),
        errors=(r"'(DataFrame|Series)' object has no attribute '(as_matrix|get_values?|ix|set_value|nonzero)'",),
    ),
    Break(
        id="pandas-2-methods",
        kind=Kind.LOUD,
        since="2.0",
        summary="`append`, `iteritems` and other methods of pandas are gone",
        explanation="`append` is `concat`, `iteritems` is `items`, a writer's `save` is `close`, and the week of a "
        "date is in `isocalendar`. `json_normalize` is at the top level.",
        before="log = log.append(row, ignore_index=True)",
        after="log = pd.concat([log, pd.DataFrame([row])], ignore_index=True)",
        rules=(
            *_missing(_BOTH, "append", appends_rows),
            *_missing(_BOTH, "iteritems"),
            *_missing("ExcelWriter", "save", _UNSEEN),
            *_missing("DatetimeIndex core.indexes.accessors.DatetimeProperties", "week weekofyear"),
            Missing("pandas.io.json.json_normalize", "pandas:json_normalize"),
            Missing("pandas.datetime", "datetime:datetime"),
            Missing("pandas.np", "numpy:"),
        ),
        errors=(
            r"'(DataFrame|Series)' object has no attribute '(append|iteritems)'",
            r"'Datetime\w+' object has no attribute 'week(ofyear)?'",
            r"Writer' object has no attribute 'save'",
            r"cannot import name 'json_normalize'",
            r"module 'pandas' has no attribute '(datetime|np)'",
        ),
        reads_version=True,
    ),
    Break(
        id="pandas-3-methods",
        kind=Kind.LOUD,
        since="3.0",
        summary="`applymap`, `Series.ravel` and `pd.value_counts` are gone",
        explanation="They are `map`, `to_numpy` and the method `value_counts`.",
        before="lengths = table.applymap(len)",
        after="lengths = table.map(len)",
        rules=(
            *_missing("DataFrame", "applymap"),
            *_missing("Series", "ravel", _UNSEEN),
            Missing("pandas.value_counts", ":value_counts"),
        ),
        errors=(
            r"'(DataFrame|Series)' object has no attribute '(applymap|ravel)'",
            r"module 'pandas' has no attribute 'value_counts'",
        ),
    ),
)
