"""Running a notebook's cells in a kernel of this environment, with their output on ours."""

import functools
import json
import os
import re
import sys
from typing import Any, Dict

from torchcompat import context
from torchcompat.runtime import ending
from torchcompat.runtime.launching import pth_file
from torchcompat.runtime.launching.cells import PLACE
from torchcompat.runtime.launching.command import search_path
from torchcompat.source.notebook import BadNotebook, code_cells

NEEDS = ("nbclient", "ipykernel")

_KERNEL_OPTIONS = [
    "--HistoryManager.hist_file=:memory:",
    "--IPKernelApp.log_level=ERROR",
    # The kernel prints to the streams that it inherits. nbclient would drop what an earlier cell's thread prints.
    "--IPKernelApp.quiet=False",
    "--IPKernelApp.capture_fd_output=False",
]
_SECONDS_TO_START = 300
_SECONDS_TO_SHUT_DOWN = 60
_COLOUR = r"\x1b\[[0-9;]*m"


def read(path: str) -> Dict[int, str]:
    """The text of each cell of code, by its number."""
    with open(path, "rb") as file:
        cells = code_cells(file.read())
    if not cells:
        raise BadNotebook("it has no cells of Python code")
    return cells


def run(path: str) -> None:
    """Stop at the first error, as Jupyter's Run All does."""
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError, DeadKernelError
    from nbformat import v4

    with open(path, "rb") as file:
        stored = json.load(file)["cells"]
    os.environ["PATH"] = search_path()  # for `!python`
    os.environ.setdefault("PYDEVD_DISABLE_FILE_VALIDATION", "1")  # or the kernel's debugger warns of frozen modules
    pth_file.install()
    folder = context.current.run_folder
    manager = AsyncKernelManager(
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),  # so the kernel is this Python's, whichever is named
        connection_file=folder and os.path.join(folder, "kernel.json"),
        shutdown_wait_time=_SECONDS_TO_SHUT_DOWN,
    )
    client: Any = NotebookClient(
        v4.new_notebook(), km=manager, startup_timeout=_SECONDS_TO_START, extra_arguments=_KERNEL_OPTIONS
    )
    client.output = _show
    ending.at_end(functools.partial(_kill, manager))
    notebook = os.path.abspath(path)
    with client.setup_kernel(cleanup_kc=True, cwd=os.path.dirname(notebook), stdin=sys.stdin):
        for number, text in read(path).items():
            cell = v4.new_code_cell(text)
            cell.metadata.tags = (stored[number - 1].get("metadata") or {}).get("tags") or []
            client.nb.cells = [cell]
            client.kc.session.metadata = {PLACE: [notebook, number]}
            try:
                client.execute_cell(cell, 0)
            except DeadKernelError:
                sys.exit(f"torchcompat: the kernel died in cell {number} of {path}")
            except CellExecutionError as error:
                code = error.evalue
                if error.ename == "SystemExit":
                    sys.exit(int(code) if code.isdigit() else None if code in ("", "None") else code)
                if error.ename in ("UnsafePickleError", "Refusal", "UsageError"):
                    _kill(manager)  # before the notebook's exit handlers can save anything
                sys.exit(f"torchcompat: stopped at cell {number} of {path}, by {error.ename}")


def _kill(manager: Any) -> None:
    """Without the client, whose event loop a signal may have interrupted."""
    process = getattr(manager.provisioner, "process", None)
    if process:
        process.kill()
        process.wait()


def _show(outputs: Any, message: Dict[str, Any], *_: Any) -> None:
    kind, content = message["msg_type"], message["content"]
    if kind in ("execute_result", "display_data") and "text/plain" in content["data"]:
        print(content["data"]["text/plain"], flush=True)
    elif kind == "error" and content["ename"] != "SystemExit":
        text = "\n".join(content["traceback"])
        print(text if sys.stderr.isatty() else re.sub(_COLOUR, "", text), file=sys.stderr, flush=True)
