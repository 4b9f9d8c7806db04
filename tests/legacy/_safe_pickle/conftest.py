import os

import pytest

from tests.legacy._safe_pickle.test_unpickler import Reduces


@pytest.fixture
def payload(tmp_path):
    """Loading it on trust makes a folder. No test may leave that behind."""
    mark = tmp_path / "ran"
    yield Reduces(os.mkdir, (str(mark),))
    assert not mark.exists()
