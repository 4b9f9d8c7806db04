"""What is recorded of each optimizer step, and stopping after the last one."""

import atexit
import os
import sys
import threading
import weakref
from typing import Any, Callable, Dict, List, NoReturn, Optional, Set, Tuple

from torchcompat import effects
from torchcompat.trace.writer import Writer

_MOST_KEPT = 256  # batches or losses between two steps; a long evaluation would make one line of megabytes


class Recorder:
    def __init__(self, path: Optional[str], header: Dict[str, Any], limit: Optional[int]) -> None:
        self._path, self._header, self._limit = path, header, limit
        self._reset()
        effects.listeners.append(lambda break_id: self._shims.add(break_id))
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._reset)

    def _reset(self) -> None:
        self._writer: Optional[Writer] = None
        self._steps = 0
        self._optimizers: weakref.WeakKeyDictionary[Any, int] = weakref.WeakKeyDictionary()
        self._optimizers_seen = 0
        self._shims: Set[str] = set()
        self._shims_written: Set[str] = set()
        self._lock = threading.Lock()
        # By thread, because one that fetches ahead would put its batches into whichever step it happened to meet.
        self._pending = _Pending()

    def batch(self, batch: Any) -> None:
        pending = self._pending
        pending.batch_count += 1
        if self._path and len(pending.batches) < _MOST_KEPT:
            from torchcompat.trace import summaries

            pending.batches.append(summaries.fingerprint(batch))

    def backward(self, roots: Any, run: Callable[[], Any]) -> Any:
        pending = self._pending
        # Checkpointing calls `backward` from within, on activations.
        if not self._path or pending.in_backward:
            return run()
        from torchcompat.trace import summaries

        pending.in_backward = True
        try:
            result = run()
        finally:
            pending.in_backward = False
        tensors = [root for root in (roots if isinstance(roots, (list, tuple)) else [roots]) if hasattr(root, "detach")]
        if len(pending.losses) < _MOST_KEPT:
            pending.losses.append(sum(map(summaries.total, tensors)))
        if pending.step:  # in a closure
            pending.step.measure_gradients()
        return result

    def step(self, optimizer: Any, run: Callable[[], Any]) -> Any:
        pending = self._pending
        if pending.step:  # a base class or an inner optimizer, which knows best what rate is applied
            pending.step.rates = _rates(optimizer)
            return run()
        if self._limit is not None and self._steps >= self._limit:
            _exit_now()
        step = pending.step = _Step(optimizer if self._path else None)
        weights = step.initial_weights() if self._path and optimizer not in self._optimizers else None
        try:
            result = run()
        finally:
            pending.step = None
        with self._lock:
            self._steps += 1
            if self._path:
                self._write(self._path, optimizer, step, weights)
        if self._steps == self._limit:
            print(f"torchcompat: stopped after step {self._steps}, as --steps asks", file=sys.stderr)
            if threading.current_thread() is not threading.main_thread():
                _exit_now()
            raise SystemExit(0)
        return result

    def _write(self, path: str, optimizer: Any, step: "_Step", weights: Optional[List[Any]]) -> None:
        self._writer = self._writer or Writer(path, self._header)
        if optimizer not in self._optimizers:
            number = self._optimizers[optimizer] = self._optimizers_seen
            self._optimizers_seen += 1
            self._writer.write(
                {"event": "optimizer", "optimizer": number, "class": type(optimizer).__name__, "weights": weights}
            )
        record = {"event": "step", "step": self._steps, "optimizer": self._optimizers[optimizer]}
        record.update(self._pending.take(), **step.outcome())
        fresh = self._shims - self._shims_written
        if fresh:
            record["shims"] = sorted(fresh)
            self._shims_written |= fresh
        self._writer.write(record)


class _Pending(threading.local):
    """What a thread has done since its last step."""

    def __init__(self) -> None:
        self.step: Optional[_Step] = None
        self.in_backward = False
        self.batch_count = 0
        self.batches: List[Any] = []
        self.losses: List[float] = []

    def take(self) -> Dict[str, Any]:
        taken = {"batch_count": self.batch_count, "batches": self.batches, "losses": self.losses}
        self.batch_count, self.batches, self.losses = 0, [], []
        return taken


class _Step:
    """One optimizer's parameters before and after a step. With no optimizer, nothing is measured."""

    def __init__(self, optimizer: Any) -> None:
        self._optimizer = optimizer
        self.rates: Optional[List[Optional[float]]] = None
        groups = optimizer.param_groups if optimizer is not None else []
        parameters = (parameter for group in groups for parameter in group["params"])
        self._parameters: List[Tuple[Any, Any]] = [
            (parameter, parameter.detach().clone())
            for parameter in parameters
            if type(parameter).__name__ != "UninitializedParameter"
        ]
        self.measure_gradients()

    def measure_gradients(self) -> None:
        """Before the step, as old optimizers add the weight decay to the gradient in place."""
        from torchcompat.trace import summaries

        gradients = [parameter.grad for parameter, _ in self._parameters]
        self._gradient_norms = [0.0 if gradient is None else summaries.norm([gradient]) for gradient in gradients]

    def initial_weights(self) -> List[Any]:
        from torchcompat.trace import summaries

        return [summaries.sketch(before) for _, before in self._parameters]

    def outcome(self) -> Dict[str, Any]:
        from torchcompat.trace import summaries

        updates = [summaries.norm([parameter.detach() - before]) for parameter, before in self._parameters]
        return {
            "rates": self.rates or _rates(self._optimizer),
            "gradient_norm": _combined(self._gradient_norms),
            "update_norm": _combined(updates),
            "parameter_norm": summaries.norm(parameter for parameter, _ in self._parameters),
            "moved_idle": sum(update > 0 and gradient == 0 for update, gradient in zip(updates, self._gradient_norms)),
        }


def _combined(norms: List[float]) -> float:
    return float(sum(norm * norm for norm in norms) ** 0.5)


def _rates(optimizer: Any) -> List[Optional[float]]:
    return [None if group.get("lr") is None else float(group["lr"]) for group in optimizer.param_groups]


def _exit_now() -> NoReturn:
    """For when SystemExit will not do: the project swallowed it, or it would end only one thread."""
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)
