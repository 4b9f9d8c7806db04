# written for torch 1.0
import numpy as np

for pixels in (np.array([3, 200], np.uint8), np.array([3, 200], np.uint16)):
    for number in (300, 40000, 70000):
        for result in (pixels % number, pixels // number, pixels & number, number | pixels, pixels * number):
            print(result.dtype, result - 4)
