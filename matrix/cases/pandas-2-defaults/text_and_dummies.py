# written for torch 1.7
# needs: pandas
import pandas as pd

text = pd.Series(["a.b 1", "c"])
print(text.str.replace("[^a-z]", "_").tolist(), text.str.replace(".", "").tolist())
print(text.str.replace("a.", "", regex=False).tolist(), text.str.replace("b 1", "").tolist())
print(pd.get_dummies(text).values.tolist(), pd.get_dummies(text, dtype=float).values.dtype)
