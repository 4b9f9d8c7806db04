"""Whole models come back as pickle gives them, and a file can neither call a function nor plant one."""

import argparse
import collections
import contextlib
import functools
import io
import os
import pickle
import random
import sys
import warnings

import numpy as np
import pytest
import torch
from torch import nn

from tests.legacy._safe_pickle import generated, trapped
from tests.legacy._safe_pickle.generated import PROJECT, named
from tests.legacy._safe_pickle.test_unpickler import Reduces, boxed, saved
from tests.runtime.projects import write
from torchcompat import context, versions
from torchcompat.legacy._safe_pickle import unpickler
from torchcompat.legacy._safe_pickle.errors import UnsafePickleError
from torchcompat.legacy.numpy import load as array_files
from torchcompat.source.project import Project

pytestmark = pytest.mark.filterwarnings("ignore:.*weight_norm")
FORMATS = [{}, {"_use_new_zipfile_serialization": False}] if versions.at_least("torch", "1.6") else [{}]


@pytest.fixture(autouse=True)
def project(monkeypatch, tmp_path):
    monkeypatch.setattr(context.current, "project", Project([trapped.__file__, str(tmp_path)]))
    monkeypatch.syspath_prepend(str(tmp_path))
    yield
    for name in [name for name in sys.modules if name.startswith("zoo")]:
        del sys.modules[name]
    ran, trapped.RAN[:] = list(trapped.RAN), []
    assert ran == []


def load(data):
    return unpickler.load_plain(torch.load, io.BytesIO(data))


def loads(data):
    return unpickler.Unpickler(io.BytesIO(data)).load()


def step(model, optimizer):
    optimizer.zero_grad()
    output = model(torch.tensor([[1.0, 2], [3, 5], [0, 1]]))
    output.sum().backward()
    optimizer.step()
    return output.tolist()


@pytest.mark.parametrize("options", FORMATS, ids=str)
@pytest.mark.parametrize("kind", [torch.optim.Adam, functools.partial(trapped.Descent, momentum=0.9)])
def test_a_model_and_its_optimizer_train_on_as_they_would_have(kind, options):
    model = trapped.Net()
    optimizer = kind(model.parameters(), lr=0.1)
    step(model, optimizer)
    with warnings.catch_warnings():
        warnings.simplefilter("error", torch.serialization.SourceChangeWarning)
        loaded = load(saved([model, optimizer], **options))
    assert [type(each) for each in loaded] == [trapped.Net, type(optimizer)]
    assert loaded[0].options["owner"] is loaded[0] and loaded[0].normalization is nn.BatchNorm1d
    assert [step(*loaded) for _ in range(3)] == [step(model, optimizer) for _ in range(3)]


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_objects_come_back_in_every_protocol(protocol):
    values = [trapped.Options(a=trapped.Shape(1, 2)), {trapped.Shape(3, 4): 5}]
    loaded = loads(pickle.dumps(values, protocol))
    assert repr(loaded) == repr(values) and type(loaded[0]) is trapped.Options


def test_objects_come_back_from_an_array():
    file = io.BytesIO()
    np.save(file, boxed(trapped.Options(a=1)))
    file.seek(0)
    assert type(array_files.load_trusted(functools.partial(array_files.load, np.load), file)[0]) is trapped.Options


def blank(name):
    return named(PROJECT, name) + b")\x81"


@pytest.mark.parametrize(
    ("data", "asked_for"),
    [
        (named(PROJECT, "Wary") + b")R", "a call of .*Wary"),
        (named(PROJECT, "Wary") + b"K\1\x85\x81", "a call of .*Wary"),
        (named("torch.nn.modules.linear", "Linear") + b"K\1K\1\x86R", "a call of .*Linear"),
        (named("torch.nn.functional", "relu") + b")\x81", "a call of .*relu"),
        (b"}" + blank("Hashes") + b"Ns", "a call of .*Hashes"),
        (blank("Restores") + b"}b", r"Restores\.__setstate__"),
        (blank("Finalizes"), r"Finalizes\.__del__"),
        (blank("Function"), r"Function\.__call__"),
        (named(PROJECT, "Wary"), "Wary as a value"),
        (named(PROJECT, "Wary") + b"}b", "a change to"),
        (named(PROJECT, "torch.load"), r"trapped\.torch\.load"),
        (named(PROJECT, "collections.UserDict"), "UserDict"),
        (named("torch.nn.modules.module", "torch.load"), r"module\.torch\.load"),
        (named("torch.nn.parallel.distributed", "DistributedDataParallel"), "DistributedDataParallel"),
        (b"cbuiltins\nslice\n" + named(PROJECT, "Wary") + b"\x85R", "Wary as a value"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_what_was_asked_for(data, asked_for):
    with pytest.raises(UnsafePickleError, match=asked_for):
        loads(b"\x80\4" + data + b".")


def test_the_parts_around_a_checkpoints_contents_hold_no_objects():
    inner = saved(nn.ReLU(), **FORMATS[-1])
    for data in (b"\x80\2" + blank("Wary") + b".", saved(Reduces(torch.storage._load_from_bytes, (inner,)))):
        with pytest.raises(UnsafePickleError):
            load(data)


def test_attributes_cannot_be_hidden_from_the_check():
    hiding = named("collections", "OrderedDict") + b")R}Vitems\n" + named("builtins", "list") + b"sb"
    state = b"N}(V__dict__\n" + hiding + b"V__class__\n" + named(PROJECT, "Wary") + b"u\x86b"
    with pytest.raises(UnsafePickleError, match="__dict__"):
        loads(b"\x80\2" + named("argparse", "Namespace") + b")R" + state + b".")


def test_a_layer_cannot_hand_out_its_methods():
    table = nn.ParameterDict()
    vars(table)["_keys"] = {"apply": None}
    with pytest.raises(UnsafePickleError, match="_keys"):
        load(saved(table))


FUNCTIONS = [
    *(trapped.trap, trapped.Wary, trapped.Function(), functools.partial(trapped.trap), os.getcwd, torch.load),
    *(nn.Module.apply, torch._utils._rebuild_tensor, Reduces(getattr, (nn.ReLU(), "apply"))),
]
HARMLESS_ELSEWHERE = [nn.functional.relu, nn.Linear, nn.ReLU(), list]
WRAPPINGS = [
    lambda value: value,
    lambda value: [{"a": (value,)}],
    lambda value: argparse.Namespace(a=value),
    lambda value: collections.deque([boxed(value)]),
    lambda value: trapped.Options(a=trapped.Shape(value, 1)),
]


@pytest.mark.parametrize("seed", range(4))
def test_no_function_can_be_planted(seed):
    choose = random.Random(seed).choice
    for _ in range(25):
        model = trapped.Net()
        layer = choose(list(model.modules()))
        hooks = choose([name for name in vars(layer) if name.endswith("_hooks")])
        anything = choose(FUNCTIONS + HARMLESS_ELSEWHERE)
        hooked = Reduces(torch._utils._rebuild_parameter, (torch.ones(1), True, collections.OrderedDict(a=nn.ReLU())))
        plantings = [
            (vars(layer), "extra", choose(WRAPPINGS)(choose([*FUNCTIONS, hooked]))),
            (vars(model), "activation", choose(FUNCTIONS)),
            (vars(layer), choose(["forward", "train", "__deepcopy__"]), anything),
            (vars(layer), "_modules", nn.ParameterDict()),
            (layer._modules, "extra", choose([*FUNCTIONS, nn.functional.relu, list, argparse.Namespace()])),
            (layer._buffers, "extra", anything),
            (vars(layer)[hooks], 9, anything),
            (vars(vars(layer)[hooks]), "values", anything),
        ]
        place, name, value = choose(plantings)
        place[name] = value
        data = saved(model, **choose(FORMATS))
        with pytest.raises(UnsafePickleError):
            load(data)


def test_no_method_runs_while_a_generated_file_loads():
    loaded = 0
    for seed in range(1500):
        data = generated.generate(random.Random(seed))
        with contextlib.suppress(Exception), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            loaded += type(loads(data)[0]) is trapped.Wary
        assert trapped.RAN == [], (seed, data)
    assert 300 < loaded < 1200


DEFINITIONS = """
    import logging, torch
    from . import blocks
    log, device = logging.getLogger(__name__), torch.device("cuda" if torch.cuda.is_available() else "cpu")
    class Net(torch.nn.Module):
        def forward(self, x=print):
            print(x)
    if __name__ == "__main__":
        print(Net())
"""


@pytest.mark.parametrize("script", [None, "zoo/__init__.py", "zoo/nets.py", "zoo/blocks.py"])
def test_a_module_is_imported_only_if_it_is_no_script(script, tmp_path, capsys):
    write(tmp_path, {"zoo/__init__.py": "", "zoo/nets.py": DEFINITIONS, "zoo/blocks.py": ""})
    data = named("zoo.nets", "Net") + b")\x81}b."
    if script:
        (tmp_path / script).write_text("try:\n    print('training')\nfinally:\n    pass\n")
        with pytest.raises(UnsafePickleError, match=rf"an import of .*{script} \(see its line 2\)"):
            loads(data)
    else:
        assert type(loads(data)) is sys.modules["zoo.nets"].Net
    assert capsys.readouterr().out == ""
