# written for torch 1.0
# needs: scipy
from scipy import stats

votes = [[1, 2, 2], [1, 3, 2], [4, 3, 5]]
print(stats.mode(votes)[0][0].tolist(), stats.mode(votes, 1).count.tolist(), stats.mode(votes, axis=None)[0].tolist())
