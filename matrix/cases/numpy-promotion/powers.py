# written for torch 1.0
import numpy as np

for base in (np.array(3, np.uint8), np.array(0.25, np.float32), np.float32(0.25)):
    print([(base**exponent).dtype.name for exponent in (2, 0.5, 3)])
print((np.array([3], np.uint8) // np.int64(300)).dtype)
