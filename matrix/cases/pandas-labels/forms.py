# written for torch 1.0
# needs: pandas
import pandas as pd

first, second = pd.DataFrame({"b": [1], "a": [2]}), pd.DataFrame({"c": [3], "a": [4]})
print([list(pd.concat(parts).columns) for parts in ([first, second], [first, first], {"x": first, "y": second})])
print(list(pd.concat([first.T, second.T], axis=1).index), list(pd.concat([first, second], join="inner").columns))
scores = pd.Series([0.2, 0.9, 0.4], index=[10, 20, 30])
print(scores.argmax(), scores.argmin())
