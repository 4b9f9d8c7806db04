"""Calls and indices that pandas no longer takes."""

from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog._shorthand import wrapped
from torchcompat.catalog._signatures import old_signatures, signature_errors
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_SIGNATURES = {
    "pandas:concat": "objs * axis join",
    "pandas:read_csv read_table": "filepath_or_buffer * sep delimiter header names index_col usecols",
    "pandas:DataFrame.drop": "labels * axis index columns level inplace errors",
    "pandas:DataFrame.dropna": "* axis how",
    "pandas:DataFrame.drop_duplicates": "subset * keep inplace",
    "pandas:DataFrame.sort_values": "by * axis ascending inplace",
    "pandas:DataFrame.sort_index": "* axis level ascending inplace",
    "pandas:DataFrame.reset_index": "level * drop inplace",
    "pandas:DataFrame.set_index": "keys * drop append inplace",
    "pandas:DataFrame.pivot": "* index columns values",
    "pandas:DataFrame.any DataFrame.all DataFrame.sum DataFrame.max DataFrame.min": "* axis",
    "pandas:DataFrame.mean DataFrame.median DataFrame.std DataFrame.var": "* axis",
    "pandas:DataFrame.to_csv Series.to_csv": "path_or_buf * sep line_terminator=lineterminator",
    "pandas:DataFrame.to_excel": "excel_writer * sheet_name encoding=",
    "pandas.core.strings.accessor:StringMethods.split StringMethods.rsplit": "pat * n expand",
}
_READING_KEYWORDS = ("delim_whitespace", "error_bad_lines", "warn_bad_lines", "squeeze", "infer_datetime_format")
_STATISTICS = "mean median std var"
_UNSEEN = _conditions.only_in_a_run


def passes_old_csv_option(site: "Site") -> bool:
    return site.passes(*_READING_KEYWORDS) or "\n" in (site.constant("sep", 1), site.constant("delimiter"))


RECORDS = (
    Break(
        id="pandas-signatures",
        kind=Kind.LOUD,
        since="1.4",
        until="3.0",
        summary="pandas wants keywords where it took positions, and has dropped others",
        explanation="In `drop(name, 1)` and the like the axis must be named. `read_csv` lost `squeeze`, "
        "`error_bad_lines` and `delim_whitespace`, and refuses a newline as the separator. `fillna` lost `method`. "
        'Frequencies such as "5T" and "H" are "5min" and "h".',
        before='features = table.drop("label", 1)',
        after='features = table.drop("label", axis=1)',
        rules=(
            *wrapped("pandas", "read_csv read_table", ":read_csv", when=passes_old_csv_option),
            *old_signatures("pandas-signatures", _SIGNATURES),
            *(
                PatchedMethod(f"pandas.{cls}.fillna", ":fillna", direct=True, when=_conditions.passing("method"))
                for cls in ("DataFrame", "Series")
            ),
            *wrapped("pandas", "date_range", ":date_range", when=_UNSEEN),
            *(
                PatchedMethod(f"pandas.{cls}.resample", ":resample", direct=True, when=_UNSEEN)
                for cls in ("DataFrame", "Series")
            ),
        ),
        errors=(
            *signature_errors(_SIGNATURES),
            rf"unexpected keyword argument '({'|'.join(_READING_KEYWORDS)})'",
            r"fillna\(\) got an unexpected keyword argument 'method'",
            r"Specified '?\\n'? as separator or delimiter",
            r"Invalid frequency: \d*[A-Z]",
        ),
        signs=("pandas", "pd"),
    ),
    Break(
        id="pandas-text-columns",
        kind=Kind.LOUD,
        since="2.0",
        summary="`mean` and `corr` refuse a table that has a column of text",
        explanation="Statistics of a table or of its groups left out the columns for which they failed.",
        before='means = table.groupby("epoch").mean()',
        after='means = table.groupby("epoch").mean(numeric_only=True)',
        rules=tuple(
            PatchedMethod(f"pandas.{cls}.{name}", ":skip_text_columns", direct=True, when=_UNSEEN)
            for cls, names in (("DataFrame", f"{_STATISTICS} corr cov"), ("core.groupby.DataFrameGroupBy", _STATISTICS))
            for name in names.split()
        ),
        errors=(
            r"Could not convert .* to numeric",
            r"agg function failed \[how->",
            r"Cannot perform reduction '\w+' with string dtype",
            r"dtype 'str' does not support operation",
        ),
        depth=-10,
    ),
    Break(
        id="pandas-series-index",
        kind=Kind.LOUD,
        since="2.0",
        until="3.0",
        summary="`row[0]` is no longer a position, and `series[:, None]` is refused",
        explanation="If a series had no integers among its labels, an integer was a position. An index for two axes "
        "was applied to its array.",
        before="path = table.iloc[i][0]",
        after="path = table.iloc[i].iloc[0]",
        rules=(PatchedMethod("pandas.Series.__getitem__", ":item", direct=True, when=_UNSEEN),),
        errors=(
            r"pandas.core.series\.py[\s\S]{0,800}KeyError: -?\d+\b",
            r"Multi-dimensional indexing \(e\.g\. `obj\[:, None\]`\) is no longer supported",
        ),
    ),
)
