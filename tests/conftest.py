import multiprocessing
import os
from fnmatch import fnmatch
from pathlib import Path

import pytest

from tests.zygote import Fresh, Zygote
from torchcompat import context

# Python 3.14's default would have to pickle the tests' lambdas. The zygote keeps that default.
if hasattr(os, "fork"):
    multiprocessing.set_start_method("fork", force=True)
else:
    collect_ignore = ["legacy/loader/test_faults.py", "verify/test_isolation.py"]  # they need POSIX's signals


def pytest_itemcollected(item):
    if "zygote" in item.fixturenames:
        item.extra_keyword_matches.add("zygote")  # for `-k "not zygote"`, where each would import torch anew


def pytest_collection_modifyitems(items):
    if os.name != "nt":
        return
    for section in Path(__file__).with_name("windows_skips.txt").read_text("utf-8").split("\n[")[1:]:
        reason, patterns = section.split("]\n", 1)
        if "WINEPREFIX" in os.environ or not reason.startswith("Wine"):
            for item in items:
                if any(fnmatch(item.nodeid, pattern) for pattern in patterns.split()):
                    item.add_marker(pytest.mark.skip(reason=reason))


@pytest.fixture(scope="session", autouse=True)
def cache_folder(tmp_path_factory):
    os.environ["TORCHCOMPAT_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def no_stopper_is_left():
    """It would stop later tests at a refusal that they expect, and which ones depends on the order."""
    before = context.current.stop
    yield
    left, context.current.stop = context.current.stop, before
    assert left == before, "this test changes its process; run the code with the `zygote` fixture"


@pytest.fixture(scope="session")
def zygote():
    """Runs a script under `torchcompat run` or plain Python, without importing torch anew."""
    process = Zygote() if hasattr(os, "fork") else Fresh()
    yield process
    process.close()
