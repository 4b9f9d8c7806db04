"""Code that handles functions and methods as objects behaves as under plain Python."""

import random

import pytest

from tests.runtime.projects import needs_posix, printed, write
from torchcompat import versions

# Each step works on the method or function NAME of HOLDER, and leaves it as it found it.
STEPS = """
    raw = HOLDER.NAME; HOLDER.NAME = lambda *a: seen.append(len(a)) or raw(*a); use(); HOLDER.NAME = raw
    raw = getattr(HOLDER, "NAME"); setattr(HOLDER, "NAME", lambda *a: "patched"); use(); setattr(HOLDER, "NAME", raw)
    with mock.patch.object(HOLDER, "NAME", return_value="mocked") as m: use(); seen.append(len(m.call_args[0]))
    use()
    seen.append(type(library.look_up(HOLDER, "NAME")).__name__)
    seen.append([HOLDER.NAME == HOLDER.NAME, library.look_up(HOLDER, "NAME") is HOLDER.NAME])
    seen.append([library.look_up(HOLDER, "NAME") in kind([HOLDER.NAME]) for kind in (tuple, set)])
    f = HOLDER.NAME; seen.append([test(f) for test in (inspect.isfunction, inspect.isbuiltin, inspect.isroutine)])
    f = HOLDER.NAME; seen.append([f.__name__, f.__doc__ == library.look_up(HOLDER, "NAME").__doc__, copy.copy(f) == f])
    seen.append([member.name for member in enum.Enum("Choice", {"A": HOLDER.NAME, "B": 1})])
    seen.append(hasattr(type("Borrower", (torch.Tensor,), {"f": HOLDER.NAME})().f, "__self__"))
    p = torch.nn.Parameter(x); p.NAME = False; seen.append(p.NAME); del p.NAME
""".strip().split("\n    ")
SUBJECTS = [
    ("torch.Tensor", "view", "x.view(-1)"),
    ("torch.Tensor", "clamp", "x.clamp(0, 1)"),
    ("torch", "sub", "torch.sub(x, x)"),
    ("F", "cross_entropy", "F.cross_entropy(x, torch.tensor([0]))"),
]


@pytest.fixture
def both(run_old, zygote, tmp_path):
    """What a script prints under `run` and under plain Python."""

    def run(script, **modules):
        return printed(run_old(script, **modules)), printed(zygote.python("app/main.py", cwd=tmp_path))

    return run


def test_saving_patching_mocking_and_inspecting_in_a_seeded_order(both, tmp_path):
    write(tmp_path, {"site/library.py": "def look_up(holder, name):\n    return getattr(holder, name)"})
    lines = [
        "import copy, enum, inspect, sys, torch, torch.nn.functional as F",
        "from unittest import mock",
        "sys.path.append('site'); import library",
        "x = torch.ones(1, 2)",
    ]
    steps = [(step, *subject) for step in STEPS for subject in SUBJECTS] * 3
    random.Random(0).shuffle(steps)
    for step, holder, name, call in steps:
        step = step.replace("HOLDER", holder).replace("NAME", name)
        lines += ["seen = []", f"use = lambda: seen.append({call})", step, f"print({step!r}, seen)"]
    ours, plain = both("\n".join(lines))
    assert len(plain) == len(steps)
    assert ours == plain


def test_a_borrowed_or_spied_on_method_keeps_its_shims_once(run_old):
    script = """
        import torch
        seven, divide = torch.tensor(7), torch.Tensor.div
        torch.Tensor.div = lambda self, other: print("spy", other) or divide(self, other)
        print(seven.div(2.5).item())
        torch.Tensor.div = divide
        print(divide(seven, 2).item(), seven.div(2).item())
    """
    assert printed(run_old(script)) == ["spy 2.5", "3", "3 3"]


@pytest.mark.skipif(not versions.at_least("torch", "1.7"), reason="methods do not reach __torch_function__")
def test_a_tensor_subclass_knows_the_functions_that_reach_it(both):
    script = """
        import torch

        class Spy(torch.Tensor):
            @classmethod
            def __torch_function__(cls, func, types, args=(), kwargs=None):
                if func in (torch.Tensor.view, torch.cat) or func is torch.Tensor.clamp:
                    print(func.__name__)
                return super().__torch_function__(func, types, args, kwargs or {})

        x = torch.ones(2).as_subclass(Spy)
        x.view(-1), torch.cat([x, x]), x.clamp(0, 1)
    """
    assert both(script) == (["view", "cat", "clamp"],) * 2


@pytest.mark.skipif(not versions.at_least("torch", "1.7"), reason="this torch can't script such a module")
def test_a_function_that_a_module_keeps_can_be_scripted(zygote, tmp_path):
    script = """
        import torch, torch.nn.functional as F

        minus = torch.sub

        class Net(torch.nn.Module):
            def __init__(self):
                super().__init__()
                self.join, self.drop = torch.cat, F.dropout

            def forward(self, x):
                return minus(self.drop(self.join([x, x]), 0.0), 3.0)

        print(torch.jit.script(Net())(torch.ones(1)).tolist())
    """
    write(tmp_path, {"main.py": script})
    assert printed(zygote.run("--written-for", "1.0", "main.py", cwd=tmp_path)) == ["[-2.0, -2.0]"]


def test_a_star_import_may_bring_its_own_builtins(run_old):
    helper = """
        import torch
        eval = exec = lambda text: "own " + text
        getattr = lambda *arguments: "own"
        len = lambda value: torch.tensor(7)
    """
    script = """
        from helper import *
        print(eval("val"), exec("val"), getattr(1, "view"), float(len([]) / 2))
    """
    assert printed(run_old(script, helper=helper)) == ["own val own val own 3.0"]


@pytest.mark.parametrize("pickler", ["cloudpickle", "dill"])
def test_code_that_is_saved_by_value_loads_with_and_without_the_shims(pickler, zygote, tmp_path):
    save = f"""
        import torch, {pickler}

        class Halve(torch.nn.Module):
            def forward(self, x):
                return (x * 2).view(-1)

        functions = [Halve(), lambda x: x / 2, lambda x: -x / 2, torch.nn.functional.cross_entropy]
        with open("saved.pickle", "wb") as file:
            {pickler}.dump(functions, file)
    """
    load = f"""
        import {pickler}, torch
        with open("saved.pickle", "rb") as file:
            *functions, loss = {pickler}.load(file)
        print([float(function(torch.tensor([7]))) for function in functions], loss.__name__)
    """
    write(tmp_path, {"save.py": save, "load.py": load})
    printed(zygote.run("--written-for", "1.0", "save.py", cwd=tmp_path))
    other_shims = ["--written-for", "1.0", "--cpu", "--without", "view-strides"]
    assert printed(zygote.run(*other_shims, "load.py", cwd=tmp_path)) == ["[14.0, 3.0, -3.0] cross_entropy"]
    if versions.installed("torch")[:2] != (1, 6):  # which refuses to divide integers
        half = 3.5 if versions.at_least("torch", "1.7") else 3.0
        assert printed(zygote.python("load.py", cwd=tmp_path)) == [f"[14.0, {half}, {-half}] cross_entropy"]


KEEPING = """
    import copy, functools, multiprocessing, pickle, sys, torch, torch.nn.functional as F
    {start}
    class Warp(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.sample = functools.partial({F}.grid_sample, padding_mode="border")
            self.divide = {seven}.div

        def forward(self, x):
            return "%.3f %s" % (self.sample(x, torch.full((1, 1, 1, 2), 0.4)).item(), self.divide(2).item())

    x, model = torch.arange(4.0).view(1, 1, 2, 2), Warp()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        print(pool.map(model, [x])[0])
    torch.save(model, "whole.pt")
    for same in model, copy.deepcopy(model), pickle.loads(pickle.dumps(model)), {torch}.load("whole.pt"):
        print(same(x))
"""


@needs_posix
@pytest.mark.parametrize("is_fixed", [False, True], ids=["run", "fixed"])
def test_a_function_that_a_model_keeps_has_its_shims_after_pickling(is_fixed, zygote, tmp_path):
    ids = "'grid-corners', 'integer-division', 'torch-load', 'own-checkpoints'"
    start = f"from torchcompat.old import Old; old = Old({ids})" * is_fixed
    names = {"F": "F", "seven": "torch.tensor(7)", "torch": "torch"}
    script = KEEPING.format(start=start, **{key: f"old({name})" if is_fixed else name for key, name in names.items()})
    write(tmp_path, {"main.py": script.replace("torch.save", "old(torch).save") if is_fixed else script})
    run = (
        zygote.python("main.py", cwd=tmp_path)
        if is_fixed
        else zygote.run("--written-for", "1.1", "main.py", cwd=tmp_path)
    )
    assert printed(run) == ["2.100 3"] * 5  # as torch 1.1 prints


def test_a_class_that_is_defined_in_a_function_is_freed(run_old):
    script = """
        import gc, weakref, torch

        def use(base, *arguments):
            held = torch.ones(1)

            class Local(base):
                def __truediv__(self, other): return held
                def __neg__(self): return held
                def view(self): return held
                def zero_grad(self): return super().zero_grad(), held

            made = Local(*arguments)
            made / made, -made, made.view(), base is object or made.zero_grad()
            return weakref.ref(Local), weakref.ref(held)

        made = [*use(object), *use(torch.nn.Module)]
        gc.collect()
        print([each() for each in made])
    """
    assert printed(run_old(script)) == ["[None, None, None, None]"]
