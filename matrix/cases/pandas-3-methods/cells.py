# written for torch 1.7
# needs: pandas
import pandas as pd

table = pd.DataFrame({"word": ["a", "bc", "a"]})
print(table.applymap(len).word.ravel().tolist(), pd.value_counts([1, 2, 2]).tolist(), table.word.map(len).tolist())
