"""The files that two runs wrote."""

import errno
import json
import pickle
from collections import defaultdict
from pathlib import Path

import h5py
import numpy as np
import pytest
import scipy.io
import scipy.io.wavfile
import torch
from PIL import Image

from torchcompat.trace.probe import Note
from torchcompat.trace.probing.files import _Rename
from torchcompat.verify.results.comparing import ResultComparison
from torchcompat.verify.runs import Run

VALUES = np.random.RandomState(0).rand(64, 64)


class Model(torch.nn.Module):
    def __init__(self, values):
        super().__init__()
        self.weight = torch.nn.Parameter(torch.from_numpy(values))


def save_h5(path, values):
    with h5py.File(str(path), "w") as file:
        file["a/b"] = values


def save_image(path, values):
    Image.fromarray((values * 127).astype("uint8")).save(path)


SAVERS = {
    "a.npy": np.save,
    "objects.npy": lambda path, values: np.save(path, {"scores": values}),
    "a.npz": lambda path, values: np.savez_compressed(path, scores=values),
    "a.csv": lambda path, values: np.savetxt(str(path), values, delimiter=","),
    "a.mat": lambda path, values: scipy.io.savemat(str(path), {"scores": values}),
    "a.h5": save_h5,
    "a.wav": lambda path, values: scipy.io.wavfile.write(str(path), 8000, values.ravel()),
    "a.pkl": lambda path, values: path.write_bytes(pickle.dumps([torch.from_numpy(values)])),
    "list.pkl": lambda path, values: path.write_bytes(pickle.dumps(values[0].tolist())),
    "state.pt": lambda path, values: torch.save({"model": Model(values).state_dict()}, str(path)),
    "whole.pt": lambda path, values: torch.save(Model(values), str(path)),
    "a.png": save_image,
    "a.jpg": save_image,
}


@pytest.fixture
def compare(tmp_path):
    def compare(name, save, *contents):
        runs = []
        for number, each in enumerate(contents):
            (tmp_path / str(number)).mkdir(exist_ok=True)
            stored = tmp_path / str(number) / name
            if each is not None:
                save(stored, each)
            runs.append(Run({}, 0, "", defaultdict(list), {} if each is None else {Path.cwd() / name: stored}))
        return ResultComparison(runs[0], runs[1], runs[2:], 1e-7)

    return compare


@pytest.mark.parametrize("name", SAVERS)
def test_each_format_is_compared_within_rounding(compare, name):
    same = compare(name, SAVERS[name], VALUES, VALUES * (1 + 3e-7))
    assert (same.difference, same.files) == (None, [name])
    assert compare(name, SAVERS[name], VALUES, VALUES + 0.5).difference.file.startswith(name)


@pytest.mark.parametrize("encode", [json.dumps, str, pickle.dumps])
def test_a_record_of_the_environment_is_no_result(tmp_path, encode):
    def run(release, build, loss):
        notes = defaultdict(list, {Note.FACT: [("torch", release), ("configuration", build), ("torch", "9.9")]})
        record = encode({"env_info": f"PyTorch: {release}\nDetails: {build}\nDevice: cpu", "loss": loss})
        stored = tmp_path / f"{release} {loss}"
        stored.write_bytes(record.encode() if isinstance(record, str) else record)
        return Run({}, 0, "", notes, {Path.cwd() / "log": stored})

    old, new = ("1.7.1", "built with:\n  - GCC 7.3\n"), ("2.16.0", "built with:\n  - GCC 13.3\n  - C++ 20\n")
    assert not ResultComparison(run(*old, 0.25), run(*new, 0.25), [], 1e-7).difference
    assert ResultComparison(run(*old, 0.25), run(*new, 0.75), [], 1e-7).difference


def test_a_weight_that_is_all_rounding(compare):
    noise = (VALUES - 0.5) * 2e-6
    assert not compare("state.pt", SAVERS["state.pt"], noise, noise.T).difference
    assert compare("state.pt", SAVERS["state.pt"], noise, noise + 2e-6).difference
    assert compare("a.npy", np.save, noise, noise.T).difference  # which may be in any unit


def test_infinity_is_neither_nan_nor_its_negative(compare):
    values = np.array([1, np.inf, np.nan])
    assert not compare("a.npy", np.save, values, values * (1 + 3e-7)).difference
    for other in ([1, -np.inf, np.nan], [1, np.nan, np.nan], [1, np.inf, np.inf], [1, 2, np.nan]):
        assert compare("a.npy", np.save, values, np.array(other)).difference


def test_a_rename_across_disks_without_a_source_keeps_the_target(tmp_path):
    def across_disks(src, dst):
        raise OSError(errno.EXDEV, "Invalid cross-device link")

    (tmp_path / "best.pt").write_text("best")
    with pytest.raises(FileNotFoundError):
        _Rename(across_disks)(tmp_path / "last.pt", tmp_path / "best.pt")
    assert (tmp_path / "best.pt").read_text() == "best"


def test_pixels_that_are_a_level_off(compare):
    def moved(share):
        return VALUES + (VALUES[::-1] < share) / 127

    assert "values differ, by up to 1" in compare("a.png", save_image, VALUES, moved(0.69)).difference.reference
    assert not compare("a.png", save_image, VALUES, moved(4e-4)).difference
    assert not compare("a.png", save_image, VALUES, moved(0.05), moved(0.02)).difference


def test_8_bits_for_16(compare):
    def save(path, pixels):
        Image.frombytes("I;16" if pixels.itemsize == 2 else "L", (4, 4), pixels.tobytes()).save(path)

    found = compare("a.png", save, np.full((4, 4), 200, "uint16"), np.full((4, 4), 200, "uint8"))
    assert found.difference.reference == "16 bits against 8"


def test_one_wrong_element_or_label(compare):
    large, labels = np.ones(10**6, "float32"), np.arange(1000)
    for values, error in ((large, 0.05), (labels, 1)):
        wrong = values.copy()
        wrong[7] += error
        assert compare("a.npy", np.save, values, wrong).difference


def test_a_file_that_one_side_lacks(compare):
    assert compare("a.npy", np.save, VALUES, None, VALUES).difference.reference == "only the reference wrote it"
    assert compare("a.npy", np.save, VALUES, None, None).left_out == ["a.npy, which not every run wrote"]


def test_a_lock_file_and_a_librarys_cache_are_no_results(compare, tmp_path):
    assert compare("train.lock", Path.write_text, "", None).left_out == ["train.lock, which not every run wrote"]
    (tmp_path / "info.json").write_text("1")
    notes = defaultdict(list, {Note.NO_RESULT: [[str(Path.cwd() / "cache")]]})
    cached = Run({}, 0, "", notes, {Path.cwd() / "cache/info.json": tmp_path / "info.json"})
    found = ResultComparison(cached, Run({}, 0, "", defaultdict(list)), [], 0)
    assert (found.difference, found.left_out) == (None, ["cache/info.json, which a library makes"])


def test_a_format_that_is_not_read_is_named(compare):
    found = compare("events", Path.write_bytes, b"\0a", b"\0b")
    assert (found.difference, found.files, found.left_out) == (None, [], ["events, whose format is not read"])


def test_an_empty_file_is_of_any_format(compare):
    assert not compare("events", Path.write_bytes, b"", b"\0b").difference
    assert compare("a.txt", Path.write_bytes, b"", b"0.5").difference


def test_only_what_was_appended_to_a_log_is_compared(compare, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.log").write_text("earlier 0.1\n")
    found = compare("a.log", Path.write_text, "earlier 0.1\nloss 0.5\n", "earlier 0.1\nloss 0.7\n")
    assert found.difference and found.last == [("loss 0.5", "loss 0.7")]
    assert compare("a.log", Path.write_text, "earlier 0.1\n", "earlier 0.2\n").difference


def test_reading_a_pickle_calls_nothing_that_it_names(compare, tmp_path):
    def save(path, value):
        path.write_bytes(b"\x80\x02cos\nmkdir\n(V" + (tmp_path / value).as_posix().encode() + b"\ntR.")

    assert compare("a.pkl", save, "one", "two").files == ["a.pkl"]
    assert not (tmp_path / "one").exists()
