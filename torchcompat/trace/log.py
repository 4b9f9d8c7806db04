"""One process's part of a trace, from its first line to how it ended. It needs no torch."""

import atexit
import os
import sys
from typing import Any, Callable, Dict, NoReturn, Optional, Set

from torchcompat import context
from torchcompat.errors import Refusal
from torchcompat.trace.writer import Writer, is_unclaimed


class Log:
    def __init__(self, path: Optional[str], header: Dict[str, Any], is_first: bool) -> None:
        self.is_on = path is not None
        self.before_end: Callable[[], None] = lambda: None
        self._path, self._header = path or "", header
        self._error: Optional[BaseException] = None
        self._reset(is_first)
        context.current.listeners.append(lambda break_id: self._shims.add(break_id))
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._reset)
        previous = sys.excepthook

        def excepthook(kind: Any, error: BaseException, traceback: Any) -> None:
            self._error = error
            previous(kind, error, traceback)
            if isinstance(error, Refusal):  # which ends the process without its exit handlers
                self._exit()

        sys.excepthook = excepthook
        atexit.register(self._exit)

    def _reset(self, is_first: bool = False) -> None:
        self.has_ended = False
        self._is_first = is_first
        self._awaits_exit = is_first
        self._writer: Optional[Writer] = None
        self._error = None
        self._shims: Set[str] = set()
        self._failures: Set[str] = set()
        self._written: Set[str] = set()

    def attempt(self, what: str) -> "_Attempt":
        """A context in which a failure to measure is noted in the trace, and never reaches the user's loop."""
        return _Attempt(what, self._failures)

    def await_exit(self) -> None:
        """A child of `multiprocessing` runs no exit handlers but that package's own."""
        if not self._awaits_exit and "multiprocessing.util" in sys.modules:
            self._awaits_exit = True
            sys.modules["multiprocessing.util"].Finalize(None, self._exit, exitpriority=0)

    def write(self, record: Dict[str, Any]) -> None:
        for key, names in (("shims", self._shims), ("unrecorded", self._failures)):
            fresh = names - self._written
            if fresh:
                record[key] = sorted(fresh)
                self._written |= fresh
        try:
            if self.is_on:
                self._writer = self._writer or Writer(self._path, self._header)
                self._writer.write(record)
        except OSError as error:
            self.is_on = False
            print(f"torchcompat: the trace ends here: {self._path}: {error.strerror}", file=sys.stderr)

    def end(self, how: str, **facts: Any) -> None:
        if not self.has_ended:
            self.has_ended = True
            # A launcher has nothing to say, unless its children have said nothing either.
            if self._writer or (self.is_on and self._is_first and is_unclaimed(self._path)):
                self.write({"event": "end", "how": how, **facts})

    def _exit(self) -> None:
        error = self._error or getattr(sys, "last_value", None) or sys.exc_info()[1]
        if self.is_on and not self.has_ended:
            self.before_end()
        if error is None or (isinstance(error, SystemExit) and not error.code):
            self.end("finished")
        else:
            text = ": ".join([type(error).__name__, *str(error).strip().splitlines()[:1]])
            advice = []
            with self.attempt("the cause of the error"):
                advice = context.current.diagnose(error)
            self.end("crashed", error=text, **({"advice": advice} if advice else {}))


class _Attempt:
    """A class, since each step enters several, and those of `contextlib` cost more."""

    def __init__(self, what: str, failures: Set[str]) -> None:
        self._what, self._failures = what, failures

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: Any, error: Optional[BaseException], traceback: Any) -> bool:
        if isinstance(error, Exception):
            self._failures.add(f"{self._what} ({kind.__name__})")
        return isinstance(error, Exception)


def exit_now() -> NoReturn:
    """For when SystemExit will not do: the project swallowed it, or it would end only one thread."""
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)
