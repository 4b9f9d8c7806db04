"""Plain data beyond arrays. Run as a script, it writes the fixture of the installed numpy and scipy."""

import pickle
from pathlib import Path

import numpy as np
import scipy.sparse

FIXTURES = Path(__file__).parent / "fixtures"
DENSE = np.array([[0, 1.5, 0], [2, 0, 3]])


def values():
    generator = np.random.RandomState(3)
    generator.randn()  # it keeps the second of a pair
    records = np.rec.array([(1, 2.5), (3, 4.5)], names="a,b")
    return [
        *(np.matrix(DENSE), records, records[0], generator, np.ma.masked),
        *(np.ma.masked_equal(array, 2) for array in (DENSE, DENSE.T, np.matrix(DENSE))),
        np.ma.array(np.array([{}, "a"], object), mask=[0, 1]),
        *(scipy.sparse.coo_matrix(DENSE).asformat(name) for name in ["bsr", "coo", "csc", "csr", "dia", "dok", "lil"]),
    ]


def describe(value):
    if isinstance(value, np.random.RandomState):
        return value.randn(3).tolist()
    if scipy.sparse.issparse(value):
        return type(value), value.dtype, value.toarray().tolist()
    return type(value), repr(value)


if __name__ == "__main__":
    (FIXTURES / f"numpy-{np.__version__}.pickle").write_bytes(pickle.dumps(values(), 2))
