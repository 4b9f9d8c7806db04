# written for torch 1.0
import scipy
from scipy import interp

print(
    interp(1, [0, 2], [0, 1]),
    scipy.mean([1, 2]),
    scipy.sum(scipy.ones((2, 2))),
    scipy.pi,
    scipy.sqrt(-4),
    scipy.rand(0),
)
print(hasattr(scipy, "no_such_name"), scipy.__name__)
