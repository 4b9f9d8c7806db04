"""What is recorded of a run's batches, passes and steps, and stopping after the last one."""

import collections
import itertools
import os
import sys
import threading
import weakref
from typing import Any, Callable, Counter, Dict, List, Optional, Sequence, Tuple

import torch

from torchcompat.trace import generators, summaries, updates
from torchcompat.trace.log import Log, exit_now
from torchcompat.trace.models import Models, Tensors, is_parameter, kind_of, variables
from torchcompat.trace.probe import Note, Probe, nudge, nudge_result
from torchcompat.trace.stopping import Limit

_MOST_HELD = 256  # events that wait for a step; more get a line of their own
_DETAILED_STEPS = 32  # each tensor is recorded apart in so many first steps, and after that once in so many
_LAYERED_PASSES = 3  # of each model in each mode


class _Thread(threading.local):
    """What a thread has done since its last step.

    By thread, because one that fetches ahead would put its batches into whichever step it happened to meet.
    """

    def __init__(self) -> None:
        self.events: List[Dict[str, Any]] = []
        self.gradients: List[Any] = []
        self.has_stepped = False
        self.is_busy = False  # inside a loader, a pass or `backward`, whose inner calls are no events of their own
        self.in_backward = False
        self.is_fetching = False
        self.in_step = False
        self.rates: Optional[List[Any]] = None
        self.update: Optional[updates.UpdateMeter] = None  # of the optimizer that is stepping
        self.by_hand: Optional[updates.UpdateMeter] = None  # since `backward`, where there is no optimizer
        self.layer_names: Dict[int, str] = {}
        self.layers: List[Any] = []


class Recorder:
    def __init__(self, log: Log, steps: Optional[int], probe: Optional[Probe]) -> None:
        self._log, self._most_steps, self._probe = log, steps, probe
        self._models = Models()
        self._has_optimizer = self._has_gradients = False
        self._replay: Any = None
        if probe and probe.replays:
            from torchcompat.trace.probing.replay import Replay

            self._replay = Replay(probe)
        self._reset()
        log.before_end = self._end
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._reset)

    def _reset(self) -> None:
        self._steps = 0
        self._limit = Limit(self._most_steps, self._probe)
        self._is_stopped = False
        self._passes_by_model: Counter[Tuple[str, bool]] = collections.Counter()
        self._optimizers: weakref.WeakKeyDictionary[Any, int] = weakref.WeakKeyDictionary()
        self._numbers = itertools.count()
        self._lock = threading.Lock()
        self._thread = _Thread()

    @property
    def _is_detailed(self) -> bool:
        return bool(self._probe) or self._steps < _DETAILED_STEPS or (self._steps + 1) % _DETAILED_STEPS == 0

    def new_optimizer(self) -> None:
        self._has_optimizer = True

    def batch(self, fetch: Callable[[], Any]) -> Any:
        thread = self._thread
        if thread.is_fetching:  # a base class, or a loader inside this one
            return fetch()
        self._step_by_hand()
        was_busy, thread.is_busy, thread.is_fetching = thread.is_busy, True, True
        try:
            batch = fetch()
        finally:
            thread.is_busy, thread.is_fetching = was_busy, False
        self._exchange("batches", batch)
        self._note("a batch", lambda: {"batch": summaries.fingerprint(batch)})
        return batch

    def in_nested_call(self) -> bool:
        """Whether a module that is called now is only a part of something else. Most are, so this must be quick."""
        thread = self._thread
        return thread.is_busy and not thread.layer_names

    def forward(self, module: Any, inputs: Sequence[Any], run: Callable[[], Any]) -> Any:
        thread = self._thread
        if thread.is_busy:
            return self._layer(module, inputs, run) if id(module) in thread.layer_names else run()
        self._step_by_hand()
        self._exchange("inputs", inputs)
        event: Dict[str, Any] = {"pass": kind_of(module)}
        with self._log.attempt(f"the weights or inputs of {event['pass']}"):
            self._begin_pass(module, inputs, event)
        return self._pass(event, run)

    def _exchange(self, what: str, value: Any) -> None:
        if self._probe and self._probe.replays in (what, "inputs") and self._has_fixed_order():
            with self._log.attempt(f"the other run's {what}"):
                self._replay.exchange(value)

    def _begin_pass(self, module: Any, inputs: Sequence[Any], event: Dict[str, Any]) -> None:
        name = self._models.name_of(module)
        if name is None:
            name, new = self._models.add(module)
            self._add_weights(new)
        event.update({"pass": name, "training": bool(module.training)})
        if self._log.is_on and self._is_detailed:
            event["inputs"] = _inputs(inputs)
        self._passes_by_model[name, event["training"]] += 1
        if self._probe and self._passes_by_model[name, event["training"]] <= _LAYERED_PASSES:
            layers = list(torch.nn.Module.named_modules(module, prefix=name))
            for cls, kind in {type(layer): kind_of(layer) for _, layer in layers}.items():
                if "-packages" in (getattr(sys.modules.get(cls.__module__), "__file__", None) or ""):
                    self._probe.note(Note.LAYER, kind, cls.__module__.partition(".")[0])
            self._thread.layer_names = {id(layer): f"{path} ({kind_of(layer)})" for path, layer in layers}
            event["layers"] = self._thread.layers = []

    def differentiate(self, run: Callable[[], Any]) -> Any:
        """`torch.autograd.grad` counts as a pass, whose outputs are the gradients."""
        return run() if self._thread.is_busy else self._pass({"pass": "autograd.grad", "training": True}, run)

    def _pass(self, event: Dict[str, Any], run: Callable[[], Any]) -> Any:
        thread = self._thread
        thread.is_busy = True
        try:
            output = run()
        finally:
            thread.is_busy, thread.layer_names = False, {}
        if self._probe and abs(self._probe.nudge) > 1:
            with self._log.attempt("a nudge"):
                for tensor in filter(torch.is_tensor, summaries.leaves(output)):
                    nudge_result(tensor, self._probe.nudge)
        is_training = event.get("training") and torch.is_grad_enabled()
        seen = output if self._is_detailed or not is_training else None  # else the loss stands for it
        self._note(f"the output of {event['pass']}", lambda: {**event, "outputs": summaries.fingerprint(seen)})
        if self._probe and self._has_fixed_order():
            is_inference = not (is_training or self._has_gradients)
            if self._limit.is_reached_by_pass(is_inference, self._has_optimizer):
                self._finish()
                self._stop(f"forward pass {self._limit.passes}", passes=self._limit.passes)
        return output

    def _layer(self, module: Any, inputs: Sequence[Any], run: Callable[[], Any]) -> Any:
        name, layers = self._thread.layer_names[id(module)], self._thread.layers
        with self._log.attempt("the input of a layer"):
            layers.append({"layer": name, "inputs": _inputs(inputs)})
        output = run()
        with self._log.attempt("the output of a layer"):
            layers.append({"layer": name, "outputs": summaries.fingerprint(output)})
        return output

    def backward(self, roots: Any, run: Callable[[], Any]) -> Any:
        thread = self._thread
        if thread.in_backward:  # checkpointing calls it from within, on activations
            return run()
        self._step_by_hand()
        was_busy, thread.is_busy, thread.in_backward = thread.is_busy, True, True
        try:
            result = run()
        finally:
            thread.is_busy, thread.in_backward = was_busy, False
        tensors = [root for root in (roots if isinstance(roots, (list, tuple)) else [roots]) if hasattr(root, "detach")]
        self._note("a loss", lambda: {"loss": summaries.total(tensors)})
        with self._log.attempt("the gradients"):
            self._measure_gradients()
        return result

    def _measure_gradients(self) -> None:
        """Now, since the script may clip them before it steps."""
        thread = self._thread
        self._has_gradients = True
        if not (self._has_optimizer and self._steps):
            self._add_weights(self._models.add_loose(variables()))
        if not self._has_optimizer:
            thread.by_hand = updates.UpdateMeter(list(self._with_gradients().values()))
        if thread.update:  # in a closure
            thread.update.measure_gradients()
        if self._log.is_on and self._is_detailed:
            thread.gradients = [summaries.sketch(each.grad, name) for name, each in self._with_gradients().items()]

    def _with_gradients(self) -> Tensors:
        return {name: each for name, each in self._models.tensors().items() if each.is_leaf and each.grad is not None}

    def step(self, optimizer: Any, run: Callable[[], Any]) -> Any:
        thread = self._thread
        if thread.in_step:  # a base class or an inner optimizer, which knows best what rate is applied
            with self._log.attempt("the rates"):
                thread.rates = updates.rates_of(optimizer)
            return run()
        if self._is_stopped:
            exit_now()
        self._has_optimizer, thread.by_hand = True, None
        record: Dict[str, Any] = {"optimizer": -1, "rates": [], "norms": []}
        if self._log.is_on:
            with self._log.attempt("a step"):
                record["optimizer"] = self._number(optimizer)
                thread.update = updates.UpdateMeter(updates.parameters_of(optimizer))
        thread.in_step, thread.rates = True, None
        try:
            result = run()
        finally:
            update, thread.update, thread.in_step = thread.update, None, False
        if update:
            with self._log.attempt("a step"):
                record.update(rates=thread.rates or updates.rates_of(optimizer), norms=update.norms())
        self._close_step(record)
        return result

    def _number(self, optimizer: Any) -> int:
        if optimizer not in self._optimizers:
            number = self._optimizers[optimizer] = next(self._numbers)
            parameters = updates.parameters_of(optimizer)
            self._models.add_loose({f"optimizer {number + 1}[{at}]": each for at, each in enumerate(parameters)})
            names = {id(tensor): name for name, tensor in self._models.tensors().items()}
            weights = [summaries.sketch(each, names[id(each)]) for each in parameters if id(each) in names]
            self._thread.events.append({"optimizer": number, "class": type(optimizer).__name__, "weights": weights})
        return self._optimizers[optimizer]

    def _step_by_hand(self, may_stop: bool = True) -> None:
        """Without an optimizer, a step is a `backward` after which the parameters have moved."""
        update, self._thread.by_hand = self._thread.by_hand, None
        norms: List[List[float]] = []
        if update:
            with self._log.attempt("a step"):
                norms = summaries.fetch(update.norms())
        if norms and any(norms[1]):
            self._close_step({"optimizer": None, "rates": [], "norms": norms}, may_stop)

    def _close_step(self, record: Dict[str, Any], may_stop: bool = True) -> None:
        self._thread.has_stepped = True
        with self._lock:
            self._write({"event": "step", "step": self._steps + 1, **record}, self._is_detailed)
            self._steps += 1
        if may_stop and self._limit.is_reached_by_step(self._steps):
            self._stop(f"step {self._steps}" + ("" if self._probe else ", as --steps asks"))

    def _add_weights(self, tensors: Tensors) -> None:
        if self._probe and self._probe.nudge:
            for parameter in filter(is_parameter, tensors.values()):
                nudge(parameter, self._probe.nudge)
        if tensors and self._log.is_on:
            self._thread.events.append({"weights": [summaries.sketch(each, name) for name, each in tensors.items()]})

    def _note(self, what: str, measure: Callable[[], Dict[str, Any]]) -> None:
        if self._is_stopped or not self._log.is_on:
            return
        events = self._thread.events
        with self._log.attempt(what):
            self._log.await_exit()
            events.append({**measure(), **self._generators()})
        if len(events) >= _MOST_HELD:
            if self._has_fixed_order():
                with self._lock:
                    self._write({"event": "work"}, is_detailed=False)
            events.clear()

    def _generators(self) -> Dict[str, Any]:
        return {"generators": generators.states()} if self._is_detailed else {}

    def _has_fixed_order(self) -> bool:
        """Other threads, and the workers of loaders and pools, work in no fixed order. They count once they step."""
        process = sys.modules.get("multiprocessing.process")
        is_worker = process is not None and process.current_process().daemon
        return self._thread.has_stepped or (threading.current_thread() is threading.main_thread() and not is_worker)

    def _end(self) -> None:
        self._finish()
        if self._probe and (self._steps or self._limit.passes):
            self._probe.note_finished()

    def _finish(self) -> None:
        self._step_by_hand(may_stop=False)
        if self._thread.events and self._has_fixed_order():
            self._write({"event": "work"}, is_detailed=True)

    def _write(self, record: Dict[str, Any], is_detailed: bool) -> None:
        thread = self._thread
        whole = {**record, "events": thread.events, "gradients": thread.gradients}
        thread.events, thread.gradients = [], []
        if not self._log.is_on or self._log.has_ended:
            return
        if is_detailed:
            with self._log.attempt("the parameters and buffers"):
                for name, tensor in self._models.tensors().items():
                    key = "parameters" if is_parameter(tensor) else "buffers"
                    whole.setdefault(key, []).append(summaries.sketch(tensor, name))
        record = {key: value for key, value in record.items() if key not in ("rates", "norms")}
        with self._log.attempt("a step"):
            record = {**summaries.fetch(whole), **self._generators()}
        if record["event"] == "step":
            record.update(updates.totals(record.pop("norms", [])))
        self._log.write(record)

    def _stop(self, after: str, **facts: Any) -> None:
        was_stopped, self._is_stopped = self._is_stopped, True
        if not was_stopped:
            self._log.end("stopped", **facts)
            if self._probe:
                self._probe.note_stopped(self._steps, facts.get("passes"))
            print(f"torchcompat: stopped after {after}", file=sys.stderr)
        if was_stopped or threading.current_thread() is not threading.main_thread():
            exit_now()
        raise SystemExit(0)


def _inputs(arguments: Sequence[Any]) -> List[Any]:
    """Tensors only: other arguments may be as large as a vocabulary."""
    return [
        part
        for index, value in enumerate(arguments)
        if isinstance(value, torch.Tensor)
        for part in summaries.fingerprint(value, f"[{index}]")
    ]
