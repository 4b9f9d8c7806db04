# written for torch 1.0
import numpy as np

print(np.issubdtype(np.float32, float))
for dtype in (np.float32, np.float64, np.int16, np.uint8, np.bool_):
    print([np.issubdtype(dtype, kind) for kind in (float, int, "float32", np.float64, np.integer)])
