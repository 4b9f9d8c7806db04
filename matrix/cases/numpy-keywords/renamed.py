# written for torch 1.0
import numpy as np

values = np.array([0.5, 1.5, 1.6, 3.0])
for bins in (2, [0, 1, 4]):
    print(np.histogram(values, bins, normed=True)[0].tolist(), np.histogram(values, bins, normed=False)[0].tolist())
print(np.histogram2d(values, values, 2, normed=True)[0].tolist(), np.histogramdd(values, 2, normed=True)[0].tolist())
print(np.reshape(values, newshape=(2, 2)).shape)
print(np.percentile(values, 40, interpolation="lower"), np.nanquantile(values, 0.4, interpolation="midpoint"))
