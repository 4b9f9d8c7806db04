# written for torch 1.0
# needs: pandas
import pandas as pd

table = pd.DataFrame({"b": [1.0, 2.0], "a": [0.5, 1.5]})
for start in (table, pd.DataFrame()):
    for other in (table, table[["a", "b"]], table.assign(c=1.0), {"z": 1.0, "a": 2.0, "c": 3.0}, [{"a": 1.0}]):
        joined = start.append(other, ignore_index=True)
        print(list(joined), joined.values.tolist())
print(list(table.append(table[["a", "b"]], sort=False)))
