"""Run cases with the shims, and repeat each call of a shim with its tensors on a fake GPU.

    python replay_on_gpu.py VERSION CASE...

Fake tensors have a device and no values. The last line of output is JSON: the functions that were repeated, those
that came to their end, and each place where one read a value, which on a GPU is a wait, or mixed devices.
"""

import contextlib
import copy
import functools
import inspect
import json
import os
import runpy
import sys
import tempfile
import types

import torch
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

import torchcompat.legacy
from torchcompat.cli.run import prepare
from torchcompat.runtime.activation import activate

LEGACY = os.path.dirname(torchcompat.legacy.__file__) + os.sep
FORMS_OF_EACH = 6  # calls of one function, from different lines and with different kinds of argument
MASKS = (torch.bool, torch.uint8)
MAY_MIX = ("copy_", "index", "index_put_")
SUSPENDED = inspect.CO_GENERATOR | inspect.CO_COROUTINE

fake = FakeTensorMode(allow_non_fake_inputs=True)


class ToGpu:
    """Copies arguments, with a fake tensor in the place of each real one."""

    def __init__(self):
        self.copies = {}
        self.kinds = []

    def __call__(self, value):
        if id(value) not in self.copies:
            self.copies[id(value)] = value, value  # for a cycle, and to keep the id taken
            self.copies[id(value)] = value, self._copy(value)
        return self.copies[id(value)][1]

    def _copy(self, value):
        if isinstance(value, torch.Tensor):
            return self._tensor(value)
        if type(value) in (list, tuple):
            return type(value)(map(self, value))
        if isinstance(value, dict):
            copied = copy.copy(value)
            copied.clear()
            # An optimizer keeps its count of steps on the CPU.
            for key, item in value.items():
                copied[self(key)] = item if isinstance(key, str) and key == "step" else self(item)
            return copied
        if isinstance(value, torch.autograd.function.BackwardCFunction):
            saved = {"needs_input_grad": value.needs_input_grad, "saved_tensors": self(value.saved_tensors)}
            return types.SimpleNamespace(**saved, **self(vars(value)))
        is_holder = isinstance(value, (torch.nn.Module, torch.optim.Optimizer, torch.distributions.Distribution))
        if is_holder or (type(value).__module__.startswith("torchcompat.legacy") and hasattr(value, "__dict__")):
            copied = object.__new__(type(value))
            vars(copied).update(self(vars(value)))
            return copied
        return value

    def _tensor(self, real):
        self.kinds.append((real.dtype, real.dim(), real.requires_grad))
        with fake:
            tensor = torch.empty_strided(real.shape, real.stride(), dtype=real.dtype, device="cuda")
            tensor.requires_grad_(real.requires_grad)
            if real.is_leaf and real.grad is not None:
                tensor.grad = torch.empty_like(tensor)
            return tensor if real.is_leaf else tensor.clone()


class Watch(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.faults = set()
        self.start("")

    def start(self, shim):
        self.shim, self.is_in_torch, self.has_left_the_gpu = shim, False, False

    def unwatched(self, original):
        """What torch's own function does is no fault of the shim's."""

        @functools.wraps(original, updated=())
        def call(*args, **kwargs):
            self.is_in_torch = True
            result = original(*args, **kwargs)
            self.is_in_torch = False
            self.has_left_the_gpu |= isinstance(result, torch.Tensor) and not result.is_cuda  # as `x.cpu()` does
            return result

        return call

    def __torch_dispatch__(self, operator, classes, args=(), kwargs=None):
        tensors = [value for value in tree_leaves((args, kwargs)) if isinstance(value, torch.Tensor)]
        devices = {tensor.device.type for tensor in tensors if tensor.dim() or tensor.is_cuda}
        if "cuda" in devices and _waits(operator, args, kwargs or {}):
            self._blame("reads a value")
        elif len(devices) > 1 and operator.overloadpacket.__name__ not in MAY_MIX and not self.has_left_the_gpu:
            self._blame("mixes devices")
        return operator(*args, **(kwargs or {}))

    def _blame(self, fault):
        frame = sys._getframe()
        while frame.f_code.co_filename == __file__ or frame.f_globals["__name__"].startswith("torch."):
            frame = frame.f_back
        if frame.f_code.co_filename.startswith(LEGACY) and not self.is_in_torch:  # else it is the project's doing
            self.faults.add((self.shim, fault, f"{frame.f_code.co_name}, line {frame.f_lineno}"))


def _waits(operator, args, kwargs):
    name = operator.overloadpacket.__name__
    if name == "index":
        return any(index is not None and index.dtype in MASKS for index in args[1])
    if name == "_to_copy":
        return str(kwargs.get("device")) == "cpu"
    if name == "copy_":
        return not args[0].is_cuda
    return not {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape}.isdisjoint(operator.tags)


def _name(code):
    return f"{code.co_filename[len(LEGACY) :].replace(os.sep, '/')}:{code.co_qualname}"


class Calls:
    """Each call that enters a shim with a tensor, ready to repeat."""

    def __init__(self):
        self.by_code = {}

    def profile(self, frame, event, _):
        code = frame.f_code
        if event != "call" or not code.co_filename.startswith(LEGACY) or code.co_flags & SUSPENDED:
            return
        is_inner = frame.f_back and frame.f_back.f_code.co_filename.startswith(LEGACY)
        forms = self.by_code.setdefault(code, {})
        if (is_inner and code.co_varnames[:1] != ("original",)) or not code.co_flags & inspect.CO_OPTIMIZED:
            return
        to_gpu = ToGpu()
        with contextlib.suppress(RuntimeError, TypeError):  # sparse tensors and the like have no fake twin
            local = {name: to_gpu(value) for name, value in frame.f_locals.items()}
            form = (*to_gpu.kinds, *map(type, tree_leaves(local)), *local.get("kwargs", ()))
            if to_gpu.kinds and len(forms) < FORMS_OF_EACH:
                forms.setdefault(form, (frame.f_globals, local))

    def repeat(self, watch):
        finished = set()
        for code, forms in self.by_code.items():
            for namespace, local in forms.values():
                watch.start(_name(code))
                if callable(local.get("original")):
                    local["original"] = watch.unwatched(local["original"])
                # Most errors are of a value that a fake tensor lacks; `watch` has seen whose fault that was.
                with contextlib.suppress(Exception), fake, watch:
                    results = tree_leaves(_call(code, namespace, local))
                    made = [each for each in results if isinstance(each, torch.Tensor) and not each.is_cuda]
                    if made and not watch.has_left_the_gpu:
                        watch.faults.add((watch.shim, "returns a tensor on the CPU", f"line {code.co_firstlineno}"))
                    finished.add(_name(code))
        return finished


def _call(code, namespace, local):
    closure = tuple(types.CellType(local[name]) for name in code.co_freevars)
    names = inspect.getargs(code)
    positional = [local[name] for name in names.args[: code.co_argcount]] + list(local.get(names.varargs, ()))
    keywords = {**{name: local[name] for name in names.args[code.co_argcount :]}, **local.get(names.varkw, {})}
    return types.FunctionType(code, namespace, closure=closure)(*positional, **keywords)


def main(version, scripts):
    cases = os.path.dirname(os.path.dirname(scripts[0]))
    activate(prepare(["--quiet", "--written-for", version, "--root", cases, scripts[0]])[0])
    calls, watch, start = Calls(), Watch(), os.getcwd()
    for script in scripts:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            sys.argv, sys.path[0] = [script], os.path.dirname(script)
            sys.setprofile(calls.profile)
            with contextlib.suppress(Exception, SystemExit):  # test_cases.py holds each to its output
                runpy.run_path(script, run_name="__main__")
            sys.setprofile(None)
            os.chdir(start)  # a repeated call may write a file
    finished = calls.repeat(watch)
    begun = sorted(_name(code) for code, forms in calls.by_code.items() if forms)
    print("\n" + json.dumps({"begun": begun, "finished": sorted(finished), "faults": sorted(watch.faults)}))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
