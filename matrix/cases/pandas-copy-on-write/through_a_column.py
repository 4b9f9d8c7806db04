# written for torch 1.7
# needs: pandas
import pandas as pd

table = pd.DataFrame({"x": [1.0, None]})
table["x"][0] = 2
table["x"].fillna(0, inplace=True)
print(table["x"].tolist())
