# written for torch 1.7
# needs: pandas
import pandas as pd

table = pd.DataFrame({"path": ["a.png", "b.png"], "label": [3, 4]}, index=[1, 5])
print(table.label[:, None].tolist(), table.iloc[0][0], table.iloc[1][-1], table.iloc[0][[0]].tolist(), table.label[1])
for series, key in ((table.label, 0), (table.iloc[0], "size")):
    try:
        series[key]
    except KeyError:
        print("no such label")
