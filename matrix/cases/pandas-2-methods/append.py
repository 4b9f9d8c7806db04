# written for torch 1.7
# needs: pandas
import pandas as pd
from pandas.io.json import json_normalize

log = pd.DataFrame(columns=["epoch", "loss"])
log = log.append({"epoch": 1, "loss": 0.5}, ignore_index=True)
log = log.append(pd.Series([2, 0.25], ["epoch", "loss"], name=7)).append([log, log])
print(log.values.tolist(), log.index.tolist(), log.append([{"loss": 1.0}], True).loss.tolist())
print([name for name, _ in log.iteritems()], log.loss.append(pd.Series([3.0]), ignore_index=True).tolist())
days = pd.to_datetime(["2020-01-07"])
print(days.week.tolist(), pd.Series(days).dt.weekofyear.tolist(), json_normalize({"a": {"b": 1}}).columns.tolist())
print(pd.DataFrame({"week": [1]}).week.tolist())
