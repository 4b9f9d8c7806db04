# written for torch 1.0
import numpy as np
from numpy.lib.arraysetops import unique
from numpy.lib.function_base import append

print(np.Inf, np.Infinity, np.PINF, np.NINF, np.infty, np.NaN, np.NAN, np.NZERO, np.PZERO)
for kind in (np.bool8, np.string_, np.unicode_, np.int0, np.uint0, np.float_, np.cfloat, np.singlecomplex):
    print(np.dtype(kind).str)
grid = np.array([[3, 1], [2, 4]])
print(np.product(grid), np.cumproduct(grid), np.alltrue(grid > 1), np.sometrue(grid > 3), np.round_(2.567, 1))
print((np.mat(grid) * np.mat(grid)).tolist(), np.msort(grid).tolist(), np.lib.pad([1], 1, "edge"), np.math.sqrt(4))
print(np.asfarray(grid).dtype, np.asfarray(grid, "float32").dtype, np.asfarray(grid, int).dtype)
print(np.cast["float32"](grid).dtype, np.obj2sctype(grid).__name__, np.sctypes["uint"][0].__name__)
print(np.issubsctype(grid, np.integer), np.issubsctype(grid, float), np.safe_eval("[1, 2]"))
print(np.VisibleDeprecationWarning.__name__, np.AxisError.__name__, unique(append(grid, 1)))
