"""Constants that numpy's records share."""

ARRAYS = ("numpy.ndarray",)
INDEXED = (*ARRAYS, "torchcompat.legacy.numpy._items.Items")  # an array, or what another shim has put in its place
