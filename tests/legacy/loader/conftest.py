import multiprocessing
import sys

import pytest

from matrix.loaders import change_imports


@pytest.fixture(scope="package")
def old_loaders(tmp_path_factory):
    """Lets `make_loader` find the five loaders, with only their import lines changed."""
    folder = tmp_path_factory.mktemp("loaders")
    change_imports(folder)
    yield
    sys.path.remove(str(folder))
    assert not multiprocessing.active_children()
