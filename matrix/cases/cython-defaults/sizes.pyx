cimport numpy as np


def halve(np.int_t size):
    return size / 2, size ** 2, <int>np.NPY_OWNDATA
