"""The shims reach the project however it spells a name, and nothing but the project."""

import pytest

from tests.runtime.projects import printed, write
from torchcompat import versions


def test_changed_function_is_caught_by_every_route(run_old):
    script = """
        import copy, functools, importlib, torch, torch.nn.functional as F
        import helper
        from helper import make_grid
        from torch.nn.functional import affine_grid, affine_grid as renamed

        def pick(module):
            return module.affine_grid

        class Holder:
            make = staticmethod(F.affine_grid)

        routes = [
            torch.nn.functional.affine_grid, F.affine_grid, affine_grid, renamed, make_grid, helper.affine_grid,
            helper.starred, pick(F), Holder().make, getattr(F, "affine" + "_grid"), F.__dict__["affine_grid"],
            vars(F).get("affine_grid"), globals()["affine_grid"], eval("F.affine_grid"), copy.deepcopy(affine_grid),
            importlib.import_module("torch.nn.functional").affine_grid, functools.partial(affine_grid),
        ]
        print({route(torch.eye(2, 3)[None], torch.Size([1, 1, 2, 2])).min().item() for route in routes})
    """
    helper = """
        from torch.nn.functional import *
        from torch.nn.functional import affine_grid as make_grid
        starred = affine_grid
    """
    assert printed(run_old(script, helper=helper)) == ["{-1.0}"]


def test_changed_method_is_caught_by_every_route(run_old):
    script = """
        import torch

        class Polite(torch.optim.SGD):
            def zero_grad(self):
                super().zero_grad()

        class Blunt(torch.optim.SGD):
            def zero_grad(self):
                torch.optim.SGD.zero_grad(self)

        for kind in (torch.optim.SGD, Polite, Blunt):
            weight = torch.ones(1, requires_grad=True)
            weight.sum().backward()
            clear = getattr(kind([weight], lr=1), "zero_grad")
            clear()
            print(weight.grad)
    """
    assert printed(run_old(script)) == ["tensor([0.])"] * 3


def test_libraries_keep_todays_behaviour(run_old, zygote, tmp_path):
    library = """
        import torch

        def probe():
            weight = torch.ones(1, requires_grad=True)
            weight.sum().backward()
            torch.optim.SGD([weight], lr=1).zero_grad()
            mask = torch.ones(1) > 0
            return weight.grad, mask + mask, bool((torch.nn.BatchNorm1d(3).weight == 1).all())
    """
    write(tmp_path, {"site/library.py": library})
    ours = run_old("import sys\nsys.path.append('site')\nimport library\nprint(library.probe())")
    assert printed(ours) == printed(zygote.python("app/main.py", cwd=tmp_path))


def test_the_decorator_of_deprecated_functions_is_not_taken_for_the_caller(run_old):
    script = """
        import torch
        backport = {"__name__": "typing_extensions"}  # which has no frame of its own from Python 3.13 on
        exec(compile("def call(f, *args): return f(*args)", "site-packages/typing_extensions.py", "exec"), backport)
        print(bool((backport["call"](torch.nn.BatchNorm1d, 3).weight == 1).all()))
    """
    run = run_old(script)
    assert printed(run) == ["False"] and "typing_extensions" not in run.stderr


def test_lookalikes_behave_as_before(run_old, zygote, tmp_path):
    script = """
        import warnings, numpy as np, torch

        class Lookalike:
            def __getattr__(self, name):
                print("read", name)
                return self if name == "data" else lambda *args, **kwargs: (name, args, kwargs)

            def __getitem__(self, index):
                return index

            def __truediv__(self, other):
                return other.dtype

            __rsub__ = __sub__ = __mul__ = __truediv__

        it = Lookalike()
        print(it.view(-1), it.cuda(), it.next(), it.zero_grad(), it.data[0], it.data.resize_(2), it.load(1), it.max(0))
        mask = torch.ones(1) > 0
        print(it / torch.tensor([7]), it - mask, it * mask, np.array([7]) / 2, np.array([-7]) // 2, ~np.uint8(1))
        with warnings.catch_warnings(record=True) as caught:
            np.ones(1) / np.zeros(1)
        print([(warning.filename, warning.lineno) for warning in caught])
    """
    ours = run_old(script)
    assert printed(ours) == printed(zygote.python("app/main.py", cwd=tmp_path))
    assert "no shim took effect" in ours.stderr


def test_nothing_leaks_into_namespaces_or_pickles(run_old):
    script = """
        import pickle, sys, torch
        from torch.nn.functional import interpolate

        net = torch.nn.Sequential(torch.nn.BatchNorm2d(1), torch.nn.Upsample(scale_factor=2), torch.nn.BCELoss())
        print(b"torchcompat" in pickle.dumps(net), [name for name in globals() if "torchcompat" in name])
        net.resize = interpolate
        print(type(net[0]) is torch.nn.BatchNorm2d, net.resize is torch.nn.functional.interpolate)
        saved, ours = pickle.dumps([net.resize, torch.ones(1).view]), sys.modules["torchcompat"]
        sys.modules["torchcompat"] = None  # as if it were not installed
        resize, view = pickle.loads(saved)
        sys.modules["torchcompat"] = ours
        print(type(resize) is type(lambda: 0) and type(view) is type(len))
    """
    assert printed(run_old(script)) == ["False []", "True True", "True"]


def test_wrapped_function_keeps_its_old_behaviour_in_a_spawned_worker(run_old):
    script = """
        import multiprocessing, torch, torch.nn.functional as F

        def work(make):
            print(make(torch.eye(2, 3)[None], torch.Size([1, 1, 2, 2])).min().item(), flush=True)

        if __name__ == "__main__":
            worker = multiprocessing.get_context("spawn").Process(target=work, args=(F.affine_grid,))
            worker.start()
            worker.join()
    """
    assert printed(run_old(script)) == ["-1.0"]


def test_scripted_and_numba_functions_still_compile(run_old):
    script = """
        import numba, torch, helper
        from torch import full

        @torch.jit.script
        def scripted(x):
            return torch.div(x - 1, 2).view(-1)[0] + full([1], 1.5)

        @numba.njit
        def decorated(a, b):
            return a / b - a * b

        print(scripted(torch.ones(2)).item(), decorated(1, 2), numba.njit(cache=False)(helper.plain)(3, 2))
    """
    assert printed(run_old(script, helper="def plain(a, b):\n    return a / b\n")) == ["1.5 -1.5 1.5"]


@pytest.mark.skipif(not versions.at_least("torch", "2.0"), reason="there is no torch.compile")
def test_silent_shims_hold_under_torch_compile(run_old):
    script = """
        import torch

        def halve(x):
            values, _ = (x / 2).max(0)
            return values.view(-1)

        print(torch.compile(halve, backend="eager")(torch.tensor([[3, 5]])).tolist())
    """
    assert printed(run_old(script)) == ["[1, 2]"]


def test_code_for_this_torch_gives_identical_results(zygote, tmp_path):
    script = """
        import torch
        from torch import nn

        torch.manual_seed(0)
        net = nn.Sequential(nn.Linear(3, 4), nn.BatchNorm1d(4), nn.Dropout(), nn.Linear(4, 2))
        optimizer = torch.optim.Adam(net.parameters())
        schedule = torch.optim.lr_scheduler.StepLR(optimizer, 1)
        data = torch.utils.data.TensorDataset(torch.randn(8, 3), torch.arange(8) % 2)

        def loss_of(x, y):
            return nn.functional.cross_entropy(net(x).view(-1, 2), y) - x[0].sum() / 2

        if hasattr(torch, "compile"):
            print(torch.compile(lambda x: (x - 1).view(-1)[0] / 2, backend="eager", fullgraph=True)(torch.ones(2)))
        for epoch in range(2):
            for x, y in torch.utils.data.DataLoader(data, 4, shuffle=True):
                optimizer.zero_grad()
                loss = loss_of(x, y)
                loss.backward()
                optimizer.step()
                print(loss.item().hex(), -y // 2, (y > 0) + (y > 0), [row.sum().item() for row in net(x)])
            schedule.step()
    """
    write(tmp_path, {"main.py": script})
    ours = zygote.run("--written-for", "{}.{}".format(*versions.installed("torch")), "main.py", cwd=tmp_path)
    assert printed(ours) == printed(zygote.python("main.py", cwd=tmp_path))


def test_write_through_a_view_that_had_to_copy_is_never_lost_in_silence(run_old):
    script = """
        import torch
        weights = torch.ones(2, 3, requires_grad=True)
        scores = weights.t().clamp(min=0)
        row = scores[0]
        scores.view(-1)[1] = 7
        scores.sum().backward()
        print(row.tolist(), weights.grad.tolist())
        for turn in range(2):
            hits = torch.arange(6).view(2, 3).t() > 9
            row, flat = hits[0], hits.view(-1)
            if turn == 0:
                flat[0] = 1
                print(row.sum().item())
    """
    run = run_old(script)
    at_once, later = run.stdout.splitlines()
    assert at_once == "[1.0, 7.0] [[1.0, 1.0, 1.0], [0.0, 1.0, 1.0]]"
    is_stopped = "main.py:10 had to be a copy" in run.stderr
    assert (later, run.returncode, is_stopped) in (("1", 0, False), ("0", 2, True))


def test_a_number_that_is_assigned_does_not_hide_the_index(run_old):
    script = """
        import torch
        scores, mask, value = torch.ones(2), torch.ByteTensor([1, 0]), 5
        scores[mask] = value
        print(scores.tolist())
    """
    assert printed(run_old(script)) == ["[5.0, 1.0]"]
