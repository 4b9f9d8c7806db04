"""Matrices, masked and record arrays, generators and sparse matrices come back, and bring no payload with them."""

import pickle

import numpy as np
import pytest
import scipy.sparse

from tests.legacy._safe_pickle import wider
from tests.legacy._safe_pickle.test_unpickler import PROTOCOLS, Reduces, boxed, loads
from torchcompat.legacy._safe_pickle.errors import UnsafePickleError

pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_they_come_back_as_pickle_gives_them(protocol):
    data = pickle.dumps(wider.values(), protocol)
    assert list(map(wider.describe, loads(data))) == list(map(wider.describe, pickle.loads(data)))


@pytest.mark.parametrize("name", ["numpy-1.16.6.pickle", "numpy-1.23.5.pickle"])
def test_they_come_back_from_other_releases(name):
    loaded = loads((wider.FIXTURES / name).read_bytes())
    assert list(map(wider.describe, loaded)) == list(map(wider.describe, wider.values()))


def test_what_refers_to_one_matrix_twice_gets_one():
    first, second = loads(pickle.dumps([scipy.sparse.eye(2, format="csr")] * 2, 2))
    assert first is second and first.nnz == 2


def changed(matrix, **attributes):
    vars(matrix).update(attributes)
    return matrix


def with_state(value, state):
    return Reduces(*value.__reduce__()[:2], state)


def eye(name):
    return scipy.sparse.eye(2, format=name)


@pytest.mark.parametrize(
    "nest",
    [
        lambda payload: np.matrix(boxed(payload)),
        lambda payload: np.ma.array(boxed(payload)),
        lambda payload: np.rec.fromarrays([boxed(payload)]),
        lambda payload: with_state(np.random.RandomState(0), payload),
        lambda payload: changed(eye("csr"), extra=payload),
    ],
)
def test_payload_does_not_run(nest, payload):
    with pytest.raises(UnsafePickleError):
        loads(pickle.dumps(nest(payload), 2))


@pytest.mark.parametrize(
    "value",
    [
        Reduces(np.recarray, ((1,), "O", bytes(8))),
        Reduces(np.matrix, ("1 2",)),
        Reduces(np.record, (8,)),
        with_state(np.ma.array([1]), (1, (9,), np.dtype("O"), False, [], bytes(9), None)),
        with_state(np.ma.masked, (1, (), np.dtype("f8"), False, bytes(8), bytes(1), None)),
        with_state(np.random.RandomState(0), ("MT19937", np.ones(624, "u4"), -99, 0, 0.0)),
        changed(eye("csr"), indices=np.int32([0, 99])),
        changed(eye("csr"), indptr=np.int32([0, 99, 0])),
        changed(eye("lil"), rows=boxed([99])),
        scipy.sparse.save_npz,
    ],
    ids=lambda value: type(value).__name__,
)
def test_allowed_names_cannot_be_misused(value):
    with pytest.raises(UnsafePickleError):
        loads(pickle.dumps(value, 2))


def test_a_checked_matrix_cannot_be_changed_afterwards():
    data = pickle.dumps(eye("csr"), 2)[:-1] + b"}Vindices\nK\x63sb."
    with pytest.raises(UnsafePickleError, match="finished"):
        loads(data)
