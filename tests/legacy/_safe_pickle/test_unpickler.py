"""The allow-list: plain data comes back whole, and nothing else runs by any route."""

import argparse
import collections
import datetime
import decimal
import fractions
import io
import os
import pathlib
import pickle
import tarfile
import types
import zipfile

import numpy as np
import pytest
import torch
import yaml

from torchcompat import versions
from torchcompat.legacy import yaml as yaml_files
from torchcompat.legacy._safe_pickle import unpickler
from torchcompat.legacy._safe_pickle.errors import UnsafePickleError
from torchcompat.legacy.numpy import load as array_files
from torchcompat.legacy.torch import serialization

PROTOCOLS = range(pickle.HIGHEST_PROTOCOL + 1)
YAML_KNOWS_SOME_TAGS = yaml.__version__.startswith("5.")
RECONSTRUCT = np.zeros(0).__reduce__()[0]


class Reduces:
    """Pickles as the given call, and state if there is one."""

    def __init__(self, *reduction):
        self.reduction = reduction

    def __reduce__(self):
        return self.reduction


def loads(data):
    return unpickler.load(io.BytesIO(data))


def boxed(value):
    array = np.empty(1, object)
    array[0] = value
    return array


def saved(value, **options):
    file = io.BytesIO()
    torch.save(value, file, **options)
    return file.getvalue()


def tar_checkpoint(path, value, storages_type=tarfile.REGTYPE):
    """torch's first format, with no tensors."""
    members = {"storages": pickle.dumps(0, 2) + pickle.dumps([], 2), "tensors": pickle.dumps(0, 2)}
    with tarfile.open(str(path), "w") as archive:
        for name, data in {**members, "pickle": pickle.dumps(value, 2)}.items():
            member = tarfile.TarInfo(name)
            if name == "storages" and storages_type != tarfile.REGTYPE:
                member.type, member.linkname, data = storages_type, "tensors", b""
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return str(path)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_standard_values_come_back(protocol):
    values = [
        *({1}, frozenset("a"), 1j, b"\xff", b"", bytearray(b"a"), range(3), slice(1, None), 2**70),
        *(argparse.Namespace(a=[1]), types.SimpleNamespace(b=2), pathlib.Path("a/b")),
        *(collections.Counter("aab"), collections.OrderedDict(b=1), collections.deque([1], 2)),
        collections.defaultdict(list, a=[1]),
        *(
            datetime.datetime(2019, 1, 2, tzinfo=datetime.timezone.utc),
            decimal.Decimal("0.1"),
            fractions.Fraction(1, 3),
        ),
    ]
    loaded = loads(pickle.dumps(values, protocol))
    assert loaded == values
    assert list(map(type, loaded)) == list(map(type, values))


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_arrays_come_back_as_pickle_gives_them(protocol):
    dtypes = ["?", "u1", ">i2", "f2", "f8", "c8", "U3", ">U2", "S2", "M8[D]", "m8[10ms]", "O"]
    dtypes += [[("a", "i4"), ("b", "O")], [(("title", "a"), "f4", (2,))], np.dtype("u1,f8", align=True)]
    arrays = [np.arange(24).reshape(2, 3, 4).astype(dtype) for dtype in dtypes]
    values = [view for a in arrays for view in (a, a.T, a.swapaxes(0, 1), a[:, ::2], a[:0], a[1, 1, 1, ...])]
    values += [a[1, 1, 1] for a in arrays[:11]] + [a.dtype for a in arrays] + [np.str_(""), np.float32]
    data = pickle.dumps(values, protocol)
    for ours, theirs in zip(loads(data), pickle.loads(data)):
        assert type(ours) is type(theirs)
        assert repr(ours) == repr(theirs)
        if isinstance(ours, np.ndarray):
            assert (ours.dtype, ours.strides, ours.flags.writeable) == (theirs.dtype, theirs.strides, True)


def test_an_image_from_imageio_comes_back_as_an_array():
    image = np.arange(6, dtype="u1").reshape(2, 3)
    data = pickle.dumps(image, 2).replace(b"numpy\nndarray\n", b"imageio.core.util\nArray\n")
    assert b"imageio" in data
    assert repr(loads(data)) == repr(image)


def test_tensors_in_an_ordinary_pickle_come_back():
    weight = torch.nn.Parameter(torch.arange(3.0))
    loaded = loads(pickle.dumps([weight, torch.Size([2]), torch.tensor([1], dtype=torch.uint8)]))
    assert repr(loaded) == repr([weight, torch.Size([2]), torch.tensor([1], dtype=torch.uint8)])


def test_the_payload_is_live(payload):
    pickle.loads(pickle.dumps(payload))
    os.rmdir(*payload.reduction[1])


NESTINGS = {
    "bare": lambda payload: payload,
    "namespace": lambda payload: argparse.Namespace(a={"b": [payload]}),
    "object array": boxed,
    "checkpoint in a tensor": lambda payload: Reduces(torch.storage._load_from_bytes, (saved(payload),)),
    "pickle in a tensor": lambda payload: Reduces(torch.storage._load_from_bytes, (pickle.dumps(payload),)),
    "pickle.loads": lambda payload: Reduces(pickle.loads, (pickle.dumps(payload),)),
    "eval": lambda payload: Reduces(eval, (f"__import__('os').mkdir{payload.reduction[1]}",)),
    "factory": lambda payload: collections.defaultdict(os.mkdir),
}


@pytest.mark.parametrize("nesting", NESTINGS)
def test_payload_does_not_run(nesting, payload, tmp_path):
    value = NESTINGS[nesting](payload)
    np.save(str(tmp_path / "a.npy"), boxed(value))
    np.savez(str(tmp_path / "a.npz"), a=boxed(value))
    routes = [
        *(lambda protocol=protocol: loads(pickle.dumps(value, protocol)) for protocol in PROTOCOLS),
        lambda: unpickler.load_plain(torch.load, io.BytesIO(saved(value))),
        lambda: unpickler.load_plain(torch.load, tar_checkpoint(tmp_path / "a.tar", value)),
        lambda: array_files.load(np.load, tmp_path / "a.npy"),
        lambda: array_files.load(np.load, tmp_path / "a.npz")["a"],
        lambda: array_files.load(np.load, io.BytesIO(pickle.dumps(value))),
    ]
    if not YAML_KNOWS_SOME_TAGS:
        routes.append(lambda: yaml_files.load(yaml.load, yaml.dump(value)))
    if versions.at_least("torch", "1.6"):
        data = saved(value, _use_new_zipfile_serialization=False)
        routes.append(lambda: unpickler.load_plain(torch.load, io.BytesIO(data)))
    for route in routes:
        with pytest.raises(UnsafePickleError):
            route()


@pytest.mark.skipif(YAML_KNOWS_SOME_TAGS, reason="those tags load without us")
@pytest.mark.parametrize(
    "text",
    [
        "!!python/object/apply:os.getcwd []",
        "!!python/object/new:os.getcwd []",
        "!!python/name:os.getcwd",
        "!!python/module:os",
        "!!python/object:zipfile.ZipFile {}",
        "!!python/object/apply:torch.Tensor {kwds: {device: cpu}}",
    ],
)
def test_every_python_tag_of_yaml_is_checked(text):
    with pytest.raises(UnsafePickleError, match="--trust-pickles"):
        list(yaml_files.load(yaml.load_all, f"a: 1\n---\nb: {text}"))


@pytest.mark.parametrize(
    "data",
    [
        pickle.dumps(Reduces(np.ndarray, ((1,), "O", bytes(8))), 2),
        pickle.dumps(Reduces(RECONSTRUCT, (np.ndarray, (0,), b"b"), (1, (9,), np.dtype("O"), False, [])), 2),
        pickle.dumps(Reduces(np.float32(0).__reduce__()[0], (np.dtype([("a", "O")]), bytes(8))), 2),
        b"cargparse\nNamespace\n(N}Vmark\nK\x01stb.",  # state for the class itself
        b"\x80\x04\x8c\x08argparse\x8c\x12Namespace.__init__\x93.",
        b"\x80\x04cargparse\nNamespace\n)}\x92.",
        b"\x80\x02\x82\x01.",
        b"\x80\x02(Vmodule\ntQ.",
        b"cthis\ns\n.",
        pickle.dumps(Reduces(torch.storage._load_from_bytes, (b"PK\x03\x04",)), 2),
    ],
)
def test_allowed_names_cannot_be_misused(data):
    with pytest.raises(UnsafePickleError):
        loads(data)


def test_a_dtype_cannot_hide_its_objects():
    forged = Reduces(np.dtype, ("O8", False, True), (3, "|", None, None, None, -1, -1, 0))
    assert loads(pickle.dumps(forged, 2)).hasobject


def test_tar_checkpoints_load_but_not_their_links(tmp_path):
    assert serialization.load(torch.load, tar_checkpoint(tmp_path / "a.tar", {"epoch": 3})) == {"epoch": 3}
    with pytest.raises(UnsafePickleError, match="link"):
        unpickler.load_plain(torch.load, tar_checkpoint(tmp_path / "b.tar", {}, tarfile.SYMTYPE))


def test_a_file_object_is_read_from_where_it_stands():
    file = io.BytesIO()
    np.save(file, boxed({"a": 1}))
    np.save(file, boxed({"b": 2}))
    file.seek(0)
    assert [array_files.load(np.load, file)[0] for _ in range(2)] == [{"a": 1}, {"b": 2}]

    options = {"_use_new_zipfile_serialization": False} if versions.at_least("torch", "1.6") else {}
    file = io.BytesIO(saved(np.float32(1), **options) + saved(np.float32(2), **options))
    assert [serialization.load(torch.load, file) for _ in range(2)] == [1, 2]


def test_numpy_keeps_its_own_answers(tmp_path):
    np.savez(str(tmp_path / "numbers.npz"), a=[1])
    with array_files.load(np.load, tmp_path / "numbers.npz") as archive:
        assert type(archive) is np.lib.npyio.NpzFile
    with pytest.raises(ValueError, match="allow_pickle"):
        array_files.load(np.load, io.BytesIO(b"no array here"))
    for load in (array_files.load, array_files.load_trusted):
        with pytest.raises(ValueError, match="allow_pickle"):
            load(np.load, io.BytesIO(pickle.dumps([1])), allow_pickle=False)


def test_a_refusal_survives_the_way_back_from_a_worker():
    refusal = UnsafePickleError("os.mkdir", "a.pt")
    assert str(pickle.loads(pickle.dumps(refusal))) == str(refusal)
    assert str(UnsafePickleError(f"Traceback:\n{refusal}")) == f"Traceback:\n{refusal}"


@pytest.mark.skipif(not versions.at_least("torch", "2.6"), reason="this torch.load trusts every file")
class TestWhereTorchRefuses:
    @pytest.mark.parametrize("load", [serialization.load, serialization.load_trusted])
    def test_asking_for_weights_only_is_respected(self, load, monkeypatch):
        data = saved(argparse.Namespace())
        with pytest.raises(pickle.UnpicklingError, match="Weights only"):
            load(torch.load, io.BytesIO(data), weights_only=True)
        monkeypatch.setenv("TORCH_FORCE_WEIGHTS_ONLY_LOAD", "1")
        with pytest.raises(pickle.UnpicklingError, match="Weights only"):
            load(torch.load, io.BytesIO(data))

    def test_asking_for_everything_is_respected(self):
        assert serialization.load(torch.load, io.BytesIO(saved(os.getcwd)), weights_only=False) is os.getcwd

    def test_globals_that_the_program_allowed_count(self):
        data = saved([torch.nn.ReLU(), np.float32(1)])
        with torch.serialization.safe_globals([torch.nn.ReLU]):
            assert repr(serialization.load(torch.load, io.BytesIO(data))[0]) == "ReLU()"

    def test_torchscript_is_not_loaded(self):
        file = io.BytesIO(saved({}))
        with zipfile.ZipFile(file, "a") as archive:
            archive.writestr("archive/constants.pkl", pickle.dumps(()))
        file.seek(0)
        with pytest.raises((UnsafePickleError, RuntimeError), match="TorchScript"):
            serialization.load(torch.load, file)


@pytest.mark.parametrize(
    ("call", "library", "since"),
    [
        ("torch.load('a.pt')", "torch", "2.6"),
        ("np.load('a.npy')", "numpy", "1.16.3"),
        ("np.load('a.npz')['a']", "numpy", "1.16.3"),
        ("yaml.load(open('a.yml'))", "PyYAML", "5.2"),
    ],
)
def test_run_names_the_file_the_global_and_the_flag(call, library, since, payload, tmp_path, zygote):
    if not versions.at_least(library, since):
        pytest.skip(f"this {library} reads the file without us")
    torch.save(payload, str(tmp_path / "a.pt"))
    np.save(str(tmp_path / "a.npy"), boxed(payload))
    np.savez(str(tmp_path / "a.npz"), a=boxed(payload))
    (tmp_path / "a.yml").write_text(yaml.dump(payload))
    (tmp_path / "main.py").write_text(f"import numpy as np, torch, yaml\n{call}\n")

    run = zygote.run("--quiet", "main.py", cwd=tmp_path)
    assert run.returncode == 1
    name = call.split("'")[1]
    assert f"{name} holds more than plain data: it asks for {os.name}.mkdir" in run.stderr
    assert "--trust-pickles" in run.stderr
    assert not (tmp_path / "ran").exists()

    assert zygote.run("--trust-pickles", "main.py", cwd=tmp_path).returncode == 0
    (tmp_path / "ran").rmdir()
