import multiprocessing

import pytest

from torchcompat.legacy.loader.queues import Feeder


@pytest.mark.parametrize("kind", ["Queue", "SimpleQueue"])
def test_messages_come_in_order_and_a_dropped_feeder_leaves_no_thread(kind):
    inner = getattr(multiprocessing, kind)()
    feeder = Feeder(inner)
    for number in range(100):
        feeder.put(number)
    assert [inner.get() for _ in range(100)] == list(range(100))
    thread = feeder.thread
    del feeder
    thread.join(60)
    assert not thread.is_alive()
