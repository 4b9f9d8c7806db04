# written for torch 1.0
import numpy as np

rows = {"a": np.array([1, 2]), "b": np.array([3, 4])}
for stack in (np.stack, np.hstack, np.vstack, np.dstack, np.column_stack):
    print(stack(row * 2 for row in rows.values()).tolist(), stack(rows.values()).shape, stack(map(abs, [1, -2])).shape)
