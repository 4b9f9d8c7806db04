# written for torch 1.0
# needs: scipy
from scipy import stats

for statistic, chance in (
    stats.chisquare([10, 20, 30], [15, 20, 20]),
    stats.chisquare([[10, 20], [30, 5]], f_exp=[[15, 20], [25, 10]], ddof=1, axis=None),
    stats.chisquare([10, 20, 30], [15, 20, 25]),
    stats.chisquare([10, 20, 30]),
):
    print(round(statistic, 4), round(chance, 4))
