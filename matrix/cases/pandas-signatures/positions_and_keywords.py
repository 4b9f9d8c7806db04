# written for torch 1.7
# needs: pandas
from io import StringIO

import pandas as pd

table = pd.read_csv(StringIO("x;y\n2;\n1;4\n3;5;6"), ";", error_bad_lines=False, warn_bad_lines=False)
print(table.drop("y", 1).values.tolist(), table.sort_values("x", 0, False).x.tolist(), pd.concat([table] * 2, 1).shape)
print(
    table.isna().any(1).tolist(), table.sum(1).tolist(), table.fillna(method="bfill").y.tolist(), table.fillna(0).y[0]
)
print(repr(table.to_csv(None, "|", line_terminator="!")), table.drop(0).shape, table.sum().tolist())
print(pd.read_csv(StringIO("a  b\n1 2"), delim_whitespace=True).shape, pd.Series(["a b c"]).str.split(" ", 1).tolist())
print(pd.read_csv(StringIO("a,b\nc d"), sep="\n", header=None, squeeze=True).tolist())
times = pd.date_range("2020", periods=3, freq="30T")
print(pd.Series([1, 2, 3], times).resample("H").sum().tolist(), pd.date_range("2020", None, 2, "D").day.tolist())
