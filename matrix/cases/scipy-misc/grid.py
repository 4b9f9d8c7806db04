# written for torch 1.0
import zlib

import numpy as np
from scipy import misc

random = np.random.RandomState(0)


def digest(pixels):
    pixels = np.ascontiguousarray(pixels)
    return "%s%s:%08x" % (pixels.dtype.char, "x".join(map(str, pixels.shape)), zlib.crc32(pixels.tobytes()))


for shape in ((7, 10), (7, 10, 3), (3, 7, 10), (7, 4, 10), (9, 6, 4)):
    for dtype, scale in (("uint8", 255), ("int16", 900), ("int64", 70000), ("float32", 3), ("float64", 1)):
        data = (random.rand(*shape) * scale - (dtype != "uint8") * scale / 4).astype(dtype)
        print(shape, dtype)
        for size, interp in ((50, "nearest"), (1.7, "bilinear"), ((5, 13), "bicubic"), ([12, 4, 3], "lanczos")):
            print(digest(misc.imresize(data, size, interp)), end=" ")
        print(digest(misc.imrotate(data, 30)), digest(misc.imrotate(data, -90, "nearest")))
        print(digest(misc.bytescale(data)), digest(misc.bytescale(data, 0, 1, high=200, low=10)), end=" ")
        print(digest(misc.toimage(data, cmin=0.0, cmax=scale / 2)), digest(misc.imfilter(data, "find_edges")))
        if len(shape) == 2:
            print([digest(misc.fromimage(misc.toimage(data, mode=mode))) for mode in "LPF1"], end=" ")
            print(digest(misc.toimage(data, mode="I")), misc.imresize(data, (1, 2), mode="F").tolist())
print(misc.imresize(np.full((2, 2), 7.0), (1, 2)).tolist())
