import multiprocessing
import os

import pytest

from tests.zygote import Fresh, Zygote

# Python 3.14's default would have to pickle the tests' lambdas. The zygote keeps that default.
if hasattr(os, "fork"):
    multiprocessing.set_start_method("fork", force=True)


@pytest.fixture(scope="session", autouse=True)
def cache_folder(tmp_path_factory):
    os.environ["TORCHCOMPAT_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def zygote():
    """Runs a script under `torchcompat run` or plain Python, without importing torch anew."""
    process = Zygote() if hasattr(os, "fork") else Fresh()
    yield process
    process.close()
