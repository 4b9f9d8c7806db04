# written for torch 1.7
# needs: pandas
import pandas as pd

table = pd.DataFrame({"run": ["a", "b", "c"], "epoch": [1, 1, 2], "loss": [0.5, 0.25, 0.125]})
print(table.mean().round(4).to_dict(), table.corr().shape, table.groupby("epoch").mean().values.tolist())
print(table[["epoch", "loss"]].median().tolist(), table.max().tolist()[0])
