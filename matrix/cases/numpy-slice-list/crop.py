# written for torch 1.7
import numpy as np

volume = np.arange(24).reshape(2, 3, 4)
crop = [slice(a, b) for a, b in ((0, 1), (1, 3))]
print(volume[crop].tolist(), volume[[Ellipsis, 1]].shape, volume[[None, slice(1), [0, 2]]].shape)
volume[crop] = 0
print(volume.sum(), volume[[1, 0]].shape, {(1, 2): "kept"}[1, 2])
print(volume[[slice(None)] * 2 + [3]].tolist())
