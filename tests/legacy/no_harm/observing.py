"""Runs cases in the process that a test started. It is outside the project, so its own calls get no shims."""

import inspect
import json
import random
import sys
import warnings
import zlib
from collections.abc import Iterator, Mapping

import numpy as np
import torch

from tests.legacy.no_harm.samples import SAMPLES
from torchcompat import effects
from torchcompat.catalog import BREAKS, rules
from torchcompat.runtime.shims.shim import Shim, is_needed

WRAPPING = (rules.Wrapped, rules.RewrittenMethod, rules.PatchedMethod, rules.Operator, rules.Syntax, rules.Translated)


def main(cases):
    warnings.simplefilter("ignore")
    observed = [_observe(BREAKS[record], case, "shimmed" in sys.argv) for record, case in cases]
    with open("observed.json", "w", encoding="utf-8") as file:
        json.dump(observed, file)


def _observe(record, case, is_shimmed):
    watch = _Watch(record, wrappers(record) if is_shimmed else ())
    for seed in (random.seed, np.random.seed, torch.default_generator.manual_seed):
        seed(0)
    samples, result, error = [], None, None
    try:
        samples = [SAMPLES[name]() for name in inspect.signature(case).parameters]
        sys.setprofile(watch if is_shimmed else None)
        value = case(*samples)
        sys.setprofile(None)
        result = [_describe(value), [value is sample for sample in samples], _backward(value)]
    except Exception as raised:
        error = raised
    finally:
        sys.setprofile(None)
    in_force = (rules.Setting, rules.MissingAttribute)  # for every case
    is_setting = all(isinstance(rule, in_force) for rule in record.rules if rule.use)
    return {
        "error": error and type(error).__name__,
        "message": repr(error) if error else "",
        "result": result,
        "samples": _describe(samples),
        "generators": [random.random(), np.random.rand(), torch.rand(1).item()],
        "reported": watch.reported,
        "reached": watch.reached or watch.reported or is_setting,
    }


def wrappers(record):
    shims = [Shim(record, rule) for rule in record.rules if isinstance(rule, WRAPPING) and rule.use]
    found = [shim.implementation() for shim in shims] if is_needed(record) else []
    return [each for each in found if not (record.is_for_python2 and _is_builtin(each))]


def _is_builtin(value):
    """Such as `range`, which stands in for `xrange`, and which no profiler sees."""
    return not hasattr(value.__init__ if isinstance(value, type) else value, "__code__")


class _Watch:
    """A profiler that sees a record's wrappers being called. A spy round them would change who calls the library."""

    def __init__(self, record, wrappers):
        self.reached = self.reported = False
        self._id = record.id
        self._wrappers = {}
        for wrapper in wrappers:
            function = wrapper.__init__ if isinstance(wrapper, type) else wrapper
            self._wrappers.setdefault(function.__code__, []).append(wrapper)

    def __call__(self, frame, event, _):
        if event == "call" and frame.f_code is effects.note.__code__:
            self.reported |= self._id in frame.f_locals.values()
        elif event == "call" and not self.reached:
            self.reached = any(_is_running(each, frame.f_locals) for each in self._wrappers.get(frame.f_code, ()))


def _is_running(wrapper, variables):
    """Several records' wrappers can share their code."""
    if isinstance(wrapper, type):
        return type(variables["self"]) is wrapper
    if inspect.ismethod(wrapper):
        return variables["self"] is wrapper.__self__
    cells = zip(wrapper.__code__.co_freevars, wrapper.__closure__ or ())
    return all(variables[name] == cell.cell_contents for name, cell in cells)


def _backward(result):
    """Give the samples their gradients, with another weight for each element of the result."""
    parts = result if isinstance(result, (tuple, list)) else [result]
    tensors = [part for part in parts if torch.is_tensor(part) and part.requires_grad and not part.is_sparse]
    try:
        for tensor in tensors:
            weights = torch.linspace(1, 2, tensor.numel() + 2)[2:].view(tensor.shape)
            tensor.backward(weights.to(tensor.dtype), retain_graph=True)
    except RuntimeError:
        return "no backward pass"
    return ""


def _describe(value):
    return [type(value).__name__, _contents(value)]


def _contents(value):
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, torch.Tensor):
        dense = value.detach().to_dense() if value.is_sparse else value.detach()
        gradient = _describe(value.grad) if value.is_leaf else None
        return [_contents(dense.numpy()), dense.is_contiguous(), value.requires_grad, gradient]
    if isinstance(value, (np.ndarray, np.generic)):
        items = np.asarray(value).ravel().tolist()
        return [str(value.dtype), value.shape, items if value.dtype.kind in "biuf" else _describe(items)]
    if isinstance(value, Mapping):
        return [[repr(key), _describe(item)] for key, item in value.items()]
    if isinstance(value, (tuple, list, Iterator)):
        return [_describe(item) for item in value]
    if isinstance(value, torch.nn.Module):
        public = {name: item for name, item in vars(value).items() if not name.startswith("_") and not callable(item)}
        return [repr(value), _describe(public), _describe(value.state_dict(keep_vars=True))]
    if isinstance(value, torch.optim.Optimizer):
        return _describe([value.param_groups, list(value.state.values())])
    if isinstance(value, complex):
        return [value.real, value.imag]
    if hasattr(value, "getpixel"):  # Pillow
        return [value.mode, value.size, zlib.crc32(value.tobytes())]
    if hasattr(value, "toarray"):  # scipy
        return _describe(value.toarray())
    if hasattr(value, "iloc"):  # pandas
        return [str(value.dtypes), value.to_csv()]
    assert " at 0x" not in repr(value), f"a case must give values that can be compared, not {value!r}"
    return repr(value)
