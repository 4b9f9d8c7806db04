import pytest
import torch.multiprocessing as mp

from torchcompat.dataloader import ExceptionWrapper, _worker_loop, default_collate


@pytest.mark.parametrize("form", ["0.3.0", "0.4", "1.0"])
def test_each_form_of_the_worker_loop(form):
    requests, answers = (mp.Queue(), mp.Queue()) if form == "1.0" else (mp.SimpleQueue(), mp.SimpleQueue())
    rest = {
        "0.3.0": (default_collate,),
        "0.4": (default_collate, 5, None, 0),
        "1.0": (mp.Event(), default_collate, 5, None, 0),
    }[form]
    worker = mp.Process(target=_worker_loop, args=([10, 11], requests, answers, *rest), daemon=True)
    worker.start()
    requests.put((3, [1, 0]))
    requests.put((4, [2]))
    (first, batch), (second, failure) = answers.get(), answers.get()
    requests.put(None)
    worker.join()
    assert (first, batch.tolist(), worker.exitcode) == (3, [11, 10], 0)
    assert (second, type(failure), failure.exc_type) == (4, ExceptionWrapper, IndexError)
    assert answers.empty() == (form != "0.3.0")


def test_unknown_form_is_named():
    with pytest.raises(TypeError, match="4, 7 or 8 arguments"):
        _worker_loop([], None, None, None, None)
