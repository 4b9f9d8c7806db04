# written for torch 1.0
# needs: pandas
import pandas as pd

table = pd.DataFrame({"name": ["a", "b", "c"], "x": [1.5, 2.5, 0.0], "y": [3.0, 4.0, 5.0]}, index=[2, 1, 0])
print(
    table.iloc[1, 1:].as_matrix().astype("f").tolist(), table.as_matrix(["y"]).tolist(), table.x.get_values().tolist()
)
print(
    table.ix[0, 0], table.ix[2, 1:].tolist(), table.ix[:1, "x"].tolist(), table.ix[table.x > 1, [0, 2]].values.tolist()
)
print(table.ix[1].ix[1], table.set_index("name").ix[0].tolist(), table.x.nonzero()[0].tolist())
table.ix[0, 1] = 9.0
table.set_value(1, "y", 7.0).set_value(0, 2, 8.0, True)
print(table.values.tolist(), table.get_value(1, "y"), table.get_value(0, 1, True), table.x.get_value(2))
