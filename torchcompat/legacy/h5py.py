"""What h5py 2 had."""

from typing import Any

import h5py


def _read_all(dataset: Any) -> Any:
    # Variable-length text came back as str, unless it was declared as bytes.
    is_text = h5py.check_dtype(vlen=dataset.dtype) is str
    return dataset.asstr()[()] if is_text else dataset[()]


value = property(_read_all)
