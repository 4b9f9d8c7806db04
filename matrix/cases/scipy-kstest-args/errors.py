# written for torch 1.7
# needs: scipy
from scipy import stats

errors = [0.1, -1.2, 0.3, 2.5, 1.9]
for result in (
    stats.kstest(errors, "norm", args=(0.5, 2)),
    stats.kstest(errors, "norm", (0.5,)),
    stats.kstest(errors, "norm"),
    stats.kstest(errors, "uniform", args=(-2, 5)),
):
    print(round(result.statistic, 4), round(result.pvalue, 4))
