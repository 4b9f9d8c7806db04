import pytest

from tests.zygote import Zygote


@pytest.fixture(scope="session")
def zygote():
    """Runs a script under `torchcompat run` or plain Python, without importing torch anew."""
    process = Zygote()
    yield process
    process.close()
