# written for torch 1.7
import numpy as np

table = np.arange(9).reshape(3, 3)
print(table[[[0, 1], [1, 2]]].tolist(), table[[np.array([2, 0]), [1, 1]]].tolist(), table[[range(2), (2, 2)]].tolist())
where = [np.array([0, 2]), np.array([1, 1])]
table[where] = -1
table[where] += 3
print(table.tolist(), table[[table[0] > 0]].tolist())

# These never were tuples.
rows = [2, 0]
print(
    table[rows].tolist(), table[np.array([[0], [1]])].shape, table[[[0]] * 32].shape, table[[True, False, True]].shape
)
