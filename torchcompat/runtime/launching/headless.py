"""Running a notebook's cells in a kernel of this environment, with their output on ours."""

import contextlib
import functools
import json
import os
import queue
import re
import sys
from typing import Any, Callable, Dict, Optional

from torchcompat.runtime import ending
from torchcompat.runtime.launching import anchor
from torchcompat.runtime.launching.cells import PLACE
from torchcompat.runtime.launching.command import search_path
from torchcompat.runtime.plan import Plan
from torchcompat.source.notebook import BadNotebook, code_cells

NEEDS = ("jupyter_client", "ipykernel")

_KERNEL_OPTIONS = [
    "--HistoryManager.hist_file=:memory:",
    "--IPKernelApp.capture_fd_output=False",  # what is written around `sys.stdout` reaches us anyway
    "--IPKernelApp.log_level=ERROR",
]
_SECONDS_TO_START = 300
_SECONDS_TO_SHUT_DOWN = 60
_COLOUR = r"\x1b\[[0-9;]*m"


class _KernelDied(Exception):
    pass


def read(path: str) -> Dict[int, Any]:
    """The text of each cell to run, and whether its author expects an error, by its number."""
    with open(path, "rb") as file:
        data = file.read()
    cells = code_cells(data)
    if not cells:
        raise BadNotebook("it has no cells of Python code")
    stored = json.loads(data)["cells"]
    tagged = {number: (stored[number - 1].get("metadata") or {}).get("tags") or () for number in cells}
    return {
        number: (text, "raises-exception" in tagged[number])
        for number, text in cells.items()
        if text.strip() and "skip-execution" not in tagged[number]
    }


def run(path: str, plan: Plan) -> None:
    """Stop at the first error, as Jupyter's Run All does."""
    cells = read(path)
    os.environ["PATH"] = search_path()  # for `!python`
    anchor.drop(plan)
    kernel = _Kernel(os.path.abspath(path), plan.journal)
    for number, (text, may_fail) in cells.items():
        try:
            error = kernel.execute(number, text)
        except _KernelDied:
            sys.exit(f"torchcompat: the kernel died in cell {number} of {path}")
        if error and error["ename"] == "SystemExit":
            code = error["evalue"]
            sys.exit(int(code) if code.isdigit() else None if code in ("", "None") else code)
        if error and not may_fail:
            sys.exit(f"torchcompat: stopped at cell {number} of {path}, by {error['ename']}")


class _Kernel:
    def __init__(self, notebook: str, private_folder: str) -> None:
        from jupyter_client.kernelspec import KernelSpecManager
        from jupyter_client.manager import KernelManager

        self._notebook = notebook
        # With no folders to look in, the kernel is this Python's, whichever one the notebook names.
        self._manager = KernelManager(
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            connection_file=private_folder and os.path.join(private_folder, "kernel.json"),
            shutdown_wait_time=_SECONDS_TO_SHUT_DOWN,
        )
        self._manager.start_kernel(cwd=os.path.dirname(notebook), extra_arguments=_KERNEL_OPTIONS)
        self._client = self._manager.client()
        self._is_busy = True
        ending.at_end(self._shut_down)
        self._client.start_channels(hb=False)
        self._client.wait_for_ready(_SECONDS_TO_START)
        self._is_busy = False

    def execute(self, number: int, text: str) -> Optional[Dict[str, Any]]:
        """Run a cell, and return its error if it has one."""
        content = {"code": text, "silent": False, "store_history": True, "allow_stdin": True, "stop_on_error": False}
        request = self._client.session.msg("execute_request", content, metadata={PLACE: [self._notebook, number]})
        self._is_busy = True
        self._client.shell_channel.send(request)
        next_reply = functools.partial(self._next_message, request["header"]["msg_id"])
        while True:
            message = next_reply(self._client.get_iopub_msg)
            if message["content"].get("execution_state") == "idle":
                break
            _show(message["msg_type"], message["content"])
        reply = next_reply(self._client.get_shell_msg)["content"]
        self._is_busy = False
        return reply if reply["status"] == "error" else None

    def _next_message(self, request: str, receive: Callable[..., Any]) -> Any:
        while True:
            try:
                message = receive(timeout=0.2)
            except queue.Empty:
                if not self._manager.is_alive():
                    raise _KernelDied from None
                with contextlib.suppress(queue.Empty):
                    self._answer(self._client.get_stdin_msg(timeout=0)["content"])
                continue
            if message["parent_header"].get("msg_id") == request:
                return message
            if message["msg_type"] == "stream":  # from a thread or a worker that an earlier cell started
                _show("stream", message["content"])

    def _answer(self, question: Dict[str, Any]) -> None:
        from getpass import getpass

        try:
            self._client.input((getpass if question["password"] else input)(question["prompt"]))
        except EOFError:
            self._client.input("\x04")  # for which the kernel raises the same

    def _shut_down(self) -> None:
        if self._is_busy:  # a signal may have come inside the client's event loop, which can't be entered again
            self._manager.provisioner.process.kill()
            self._manager.provisioner.process.wait()
        else:
            self._client.stop_channels()
            self._manager.shutdown_kernel()


def _show(kind: str, content: Dict[str, Any]) -> None:
    if kind == "stream":
        print(content["text"], end="", file=getattr(sys, content["name"]), flush=True)
    elif kind in ("execute_result", "display_data") and "text/plain" in content["data"]:
        print(content["data"]["text/plain"], flush=True)
    elif kind == "error" and content["ename"] != "SystemExit":
        text = "\n".join(content["traceback"])
        print(text if sys.stderr.isatty() else re.sub(_COLOUR, "", text), file=sys.stderr, flush=True)
