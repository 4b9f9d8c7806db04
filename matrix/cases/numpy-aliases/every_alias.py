# written for torch 1.0
import numpy as np
from numpy import int as integer

values = np.array([0.0, 1.5, -2.5])
for alias in (np.bool, np.complex, np.float, integer, np.long, np.object):
    print(values.astype(alias).dtype, values.astype(alias).tolist())
print(np.str(3), np.unicode(4), isinstance(3, np.int), np.typeDict["float32"].__name__, np.warnings.__name__)
