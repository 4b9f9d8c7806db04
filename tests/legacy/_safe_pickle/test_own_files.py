"""A run trusts the bytes that this user's runs wrote, and no others."""

import io
import os
import pathlib
import pickle
import shutil

import numpy as np
import pytest
import torch

from tests.legacy._safe_pickle.test_unpickler import Reduces, boxed, saved
from tests.runtime.projects import needs_posix, printed, write
from torchcompat import versions
from torchcompat.legacy._safe_pickle import own_files, portable
from torchcompat.legacy._safe_pickle.errors import UnsafePickleError
from torchcompat.legacy.numpy import load as array_files
from torchcompat.legacy.numpy import own_arrays
from torchcompat.legacy.torch import own_checkpoints, serialization

needs_refusal = pytest.mark.skipif(not versions.at_least("torch", "2.6"), reason="this torch.load trusts every file")
FOREIGN_PATH = Reduces(getattr(pathlib, portable.FOREIGN_PATH), ("a", "b"))


@pytest.fixture(autouse=True)
def new_run(monkeypatch, tmp_path):
    monkeypatch.setattr(own_files, "_marks", set())
    monkeypatch.setenv("TORCHCOMPAT_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


def save(value, file, **options):
    own_checkpoints.save(torch.save, value, file, **options)


def load(file, inner=torch.load, **options):
    return own_checkpoints.load(lambda *args, **kwargs: serialization.load(inner, *args, **kwargs), file, **options)


class Swaps:
    """While it is being saved, another file takes the checkpoint's place."""

    def __reduce__(self):
        os.replace("other.pt", "a.pt")
        return torch.nn.ReLU, ()


@needs_refusal
class TestCheckpoints:
    @pytest.mark.parametrize("is_zip", [True, False])
    def test_its_own_loads_under_any_name(self, is_zip):
        save(
            [torch.nn.Linear(1, 1), torch.ones(0), os.getcwd],
            pathlib.Path("a.pt"),
            _use_new_zipfile_serialization=is_zip,
        )
        shutil.copyfile("a.pt", "b.pt")
        assert load("b.pt")[0].in_features == 1

    def test_another_file_in_its_place_is_refused(self, payload):
        save(torch.nn.ReLU(), "a.pt")
        torch.save(payload, "a.pt")
        with pytest.raises(UnsafePickleError, match=r"a\.pt"):
            load("a.pt")

    def test_its_own_with_more_at_the_end_is_refused(self, payload):
        save(os.getcwd, "a.pt", _use_new_zipfile_serialization=False)
        with open("a.pt", "ab") as file:
            file.write(saved(payload))
        with pytest.raises(UnsafePickleError):
            load("a.pt")

    def test_a_file_that_is_replaced_during_the_save_is_refused(self, payload):
        torch.save(payload, "other.pt")
        save(Swaps(), "a.pt")
        with pytest.raises(UnsafePickleError):
            load("a.pt")

    def test_a_file_that_is_replaced_after_the_check_is_not_read(self, payload):
        def replace_and_load(*args, **kwargs):
            if kwargs.get("weights_only") is False and "pickle_module" not in kwargs:
                torch.save(payload, "a.pt")
            return torch.load(*args, **kwargs)

        save(os.getcwd, "a.pt")
        assert load("a.pt", replace_and_load) is os.getcwd

    def test_a_payload_that_it_stored_as_bytes_stays_bytes(self, payload):
        save([torch.nn.ReLU(), saved(payload)], "a.pt")
        with pytest.raises(UnsafePickleError):
            load(io.BytesIO(load("a.pt")[1]))

    def test_asking_for_weights_only_is_respected(self):
        save(torch.nn.ReLU(), "a.pt")
        with pytest.raises(pickle.UnpicklingError, match="Weights only"):
            load("a.pt", weights_only=True)

    def test_weights_are_saved_as_torch_saves_them(self):
        weights = {"epoch": 1, "state": torch.nn.Linear(1, 1).state_dict()}
        own_checkpoints.save(lambda obj, f: self.__dict__.update(file=f), weights, "a.pt")
        assert self.file == "a.pt"

    def test_the_trust_is_shared_by_processes_and_later_runs(self, zygote, tmp_path):
        script = """
            import os, sys, torch
            if sys.argv[1:]:
                if not os.fork():
                    torch.save(os.getpid, "a.pt")
                    os._exit(0)
                os.wait()
            model = torch.load("a.pt")
            print(model.__name__)
        """
        write(tmp_path, {"main.py": script})
        assert printed(zygote.run("main.py", "save", cwd=tmp_path)) == ["getpid"]
        later = zygote.run("main.py", cwd=tmp_path)
        assert printed(later) == ["getpid"] and "--trust-pickles" not in later.stderr
        torch.save(os.getppid, "a.pt")
        refusal, place = zygote.run("--quiet", "main.py", cwd=tmp_path).stderr.splitlines()
        assert "a.pt holds more than plain data" in refusal and "stopped at main.py:7" in place

    @needs_posix
    def test_a_list_that_others_can_add_to_counts_for_nothing(self):
        save(os.getcwd, "a.pt")
        own_files._marks.clear()
        assert load("a.pt") is os.getcwd
        os.chmod("cache/saved", 0o777)
        with pytest.raises(UnsafePickleError):
            load("a.pt")

    def test_a_cache_that_cannot_be_written_stops_nothing(self):
        pathlib.Path("cache").touch()
        save(os.getcwd, "a.pt")
        assert load("a.pt") is os.getcwd

    def test_a_foreign_path_opens_no_way_round_the_allow_list(self, payload):
        torch.save([FOREIGN_PATH, payload], "a.pt")
        with pytest.raises(UnsafePickleError):
            load("a.pt", lambda *args, **kwargs: serialization.load_foreign_paths(torch.load, *args, **kwargs))
        with torch.serialization.safe_globals([FOREIGN_PATH.reduction[0]]), pytest.raises(NotImplementedError):
            serialization.load_foreign_paths(torch.load, "a.pt")


@pytest.mark.parametrize(("function", "name"), [("save", "a.npy"), ("savez", "a.npz")])
def test_arrays_in_the_place_of_its_own_are_refused(function, name, payload):
    def read():
        loaded = own_arrays.load(lambda *args, **kwargs: array_files.load(np.load, *args, **kwargs), name)
        return loaded if function == "save" else loaded["arr_0"]

    (own_arrays.save if function == "save" else own_arrays.save_archive)(getattr(np, function), "a", boxed(os.getcwd))
    assert read()[0] is os.getcwd
    getattr(np, function)("a", boxed(payload))
    with pytest.raises(UnsafePickleError):
        read()


@needs_refusal
def test_no_pickle_module_is_the_default_one():
    torch.save(np.float64(2), "a.pt")
    assert load("a.pt", pickle_module=None) == serialization.load(torch.load, "a.pt", "cpu", None) == 2
