import importlib
import sys

import pytest
import torch

from torchcompat import dataloader

IMPORT_CHANGES_NOTHING = """
import multiprocessing, random, signal, sys, threading
import torch

def snapshot():
    modules = [module for name, module in sys.modules.items() if name.split(".")[0] == "torch" and module]
    classes = [value for value in vars(torch.utils.data).values() if isinstance(value, type)]
    owners = *modules, *classes, random
    names = {(id(owner), name): id(value) for owner in owners for name, value in vars(owner).items()}
    handlers = [signal.getsignal(number) for number in range(1, signal.NSIG)]
    process = handlers, multiprocessing.get_start_method(True), threading.active_count()
    return names, process, torch.get_rng_state().tolist(), torch.get_num_threads()

assert "torchcompat.dataloader" not in sys.modules
before = snapshot()
from torchcompat.dataloader._utils.worker import ManagerWatchdog
assert snapshot() == before
"""


def test_importing_changes_nothing(zygote, tmp_path):
    (tmp_path / "main.py").write_text(IMPORT_CHANGES_NOTHING)
    run = zygote.python("main.py", cwd=tmp_path)
    assert (run.returncode, run.stderr) == (0, "")


@pytest.mark.parametrize(
    ("module", "names"),
    [
        ("", "ExceptionWrapper IS_WINDOWS MP_STATUS_CHECK_INTERVAL python_exit_status"),
        (".collate", "_use_shared_memory default_collate error_msg_fmt np_str_obj_array_pattern numpy_type_map"),
        (".pin_memory", "_pin_memory_loop pin_memory_batch"),
        (".signal_handling", "_error_if_any_worker_fails _remove_worker_pids _set_SIGCHLD_handler _set_worker_pids"),
        (".worker", "ManagerWatchdog _worker_loop"),
    ],
)
def test_utils_has_the_layout_of_1_1(module, names):
    assert set(names.split()) <= set(vars(importlib.import_module(f"torchcompat.dataloader._utils{module}")))


def test_exception_wrapper_is_one_of_torchs():
    try:
        raise ValueError("no such image")
    except ValueError:
        wrapper = dataloader.ExceptionWrapper(sys.exc_info())
    home = getattr(torch.utils.data, "_utils", torch.utils.data.dataloader)
    assert isinstance(wrapper, home.ExceptionWrapper)
    with pytest.raises(ValueError, match=r"(?s)Traceback.*no such image"):
        wrapper.reraise()


def test_collate_obeys_the_shared_memory_flag(monkeypatch):
    samples = [torch.ones(2), torch.zeros(2)]
    assert not dataloader.default_collate(samples).is_shared()
    monkeypatch.setattr(dataloader._utils.collate, "_use_shared_memory", True)
    batch = dataloader.default_collate(samples)
    assert (batch.is_shared(), batch.tolist()) == (True, [[1, 1], [0, 0]])


def test_collate_names_what_it_cannot_merge():
    with pytest.raises(TypeError, match="NoneType"):
        dataloader.default_collate([None])
