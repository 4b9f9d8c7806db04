# written for torch 1.7
# needs: pandas
import pandas as pd

table = pd.DataFrame({"label": ["cat", "dog"]})
print(table.label.dtype, type(table.label.values).__name__, type(table.label.unique()).__name__)
table.loc[table.label == "cat", "label"] = 0
print(table.label.tolist(), table.label.astype("string").dtype)
