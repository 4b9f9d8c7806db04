"""scipy's sparse matrices.

Their compiled routines trust the indices. So a file fills a blank, from which the matrix is made through the public
constructor, checked, and with arrays that the file cannot reach afterwards.
"""

import functools
import re
from typing import Any, Dict, Optional

import numpy as np

from torchcompat.legacy._safe_pickle.errors import UnsafePickleError

_MODULE = r"scipy\.sparse(\._?(bsr|coo|csc|csr|dia|dok|lil|arrays))?"
_CLASS = r"(bsr|coo|csc|csr|dia|dok|lil)_(matrix|array)"


class Blank:
    """Each class of matrix has a subclass of its own name."""

    def build(self, state: Dict[str, Any]) -> Any:
        import scipy.sparse

        name = type(self).__name__
        cls = getattr(scipy.sparse, name)
        shape = tuple(map(int, state["_shape"] if "_shape" in state else state["shape"]))
        try:
            if name.startswith(("bsr", "csc", "csr")):
                matrix = cls(_copies(state["data"], state["indices"], state["indptr"]), shape=shape)
                matrix.check_format(full_check=True)
                if np.any(matrix.indptr[1:] < matrix.indptr[:-1]):  # scipy skips this where there are no values
                    raise ValueError("the index pointers decrease")
                return matrix
            if name.startswith("dia"):
                return cls(_copies(state["data"], state["offsets"]), shape=shape)
            if name.startswith("coo"):
                places = state["coords"] if "coords" in state else (state["row"], state["col"])
                return cls((np.array(state["data"]), _copies(*places)), shape=shape)
            matrix = cls(shape, dtype=state["dtype"])
            for place, value in self._entries(state).items():
                matrix[place] = value
            return matrix
        except (ValueError, IndexError) as error:
            raise UnsafePickleError(f"a sparse matrix with faulty indices ({error})") from None

    def _entries(self, state: Dict[str, Any]) -> Dict[Any, Any]:
        if "rows" not in state:
            return dict(state.get("_dict", self))
        rows = enumerate(zip(state["rows"], state["data"]))
        return {(row, column): value for row, (columns, values) in rows for column, value in zip(columns, values)}


def sparse_global(module: str, name: str) -> Optional[type]:
    """The stand-in for a global of scipy's, or None if it is not allowed."""
    return _blank(name) if re.fullmatch(_MODULE, module) and re.fullmatch(_CLASS, name) else None


@functools.lru_cache(maxsize=None)
def _blank(name: str) -> type:
    bases = (Blank, dict) if name.startswith("dok") else (Blank,)  # this one brings its entries as items
    return type(name, bases, {"__module__": __name__})


def _copies(*arrays: Any) -> Any:
    return tuple(np.array(array) for array in arrays)
