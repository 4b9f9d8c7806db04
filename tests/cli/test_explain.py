import io
import re
import sys
import textwrap

import pytest

from torchcompat.catalog import BREAKS
from torchcompat.cli import main

LOADER = r"""Traceback (most recent call last):
  File "C:\Users\me\EDSR\src\dataloader.py", line 10, in <module>
    from torch._C import _set_worker_signal_handlers, _update_worker_pids
ImportError: cannot import name '_update_worker_pids' from 'torch._C' (C:\Python\torch\_C.cp37-win_amd64.pyd)
"""
ERRORS = {
    LOADER: "loader-internals",
    "ValueError: x and y must have same first dimension, but have shapes (59,) and (58,)": "scheduler-numbering",
    "RuntimeError: Output 0 of SelectBackward is a view and is being modified inplace.": "row-edit",
    "RuntimeError: Expected to mark a variable ready only once. This error is caused by": "ddp-ready-twice",
    "RuntimeError: \"nll_loss_forward_reduce_cuda_kernel_2d_index\" not implemented for 'Int'": "class-targets",
    "RuntimeError: expected scalar type Long but found Int": "class-targets",
    "TypeError: add(): argument 'other' (position 1) must be Tensor, not numpy.ndarray": "array-plus-tensor",
    "RuntimeError: Boolean value of Tensor with more than one value is ambiguous": "ambiguous-truth",
    "RuntimeError: bool value of Tensor with more than one value is ambiguous": "ambiguous-truth",
    "    x = x.cuda(async=True)\n               ^\nSyntaxError: invalid syntax": "async-keyword",
}
MANGLINGS = {
    "as is": str,
    "wrapped between words": lambda text: textwrap.fill(text, 30),
    "wrapped inside words": lambda text: "\n".join(re.findall(".{1,23}", text)),
    "curly quotes": lambda text: re.sub('"(.*?)"', "\u201c\\1\u201d", re.sub("'(.*?)'", "\u2018\\1\u2019", text)),
    "quoted in a mail": lambda text: textwrap.indent(textwrap.fill(text, 40), "> ").replace("\n", "\r\n"),
    "from a notebook": lambda text: "-" * 40 + "\n\x1b[0;31m" + text.replace("Error", "Error\x1b[0m"),
}


@pytest.mark.parametrize("mangling", MANGLINGS)
def test_pasted_errors_are_recognised(mangling, capsys):
    for error, shim in ERRORS.items():
        assert main(["explain", MANGLINGS[mangling](error)]) == 0, error
        assert f"{shim}: " in capsys.readouterr().out, error


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_traceback_comes_from_standard_input(encoding, capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(LOADER.encode(encoding))))
    assert main(["explain", "-"]) == 0
    assert "torchcompat run" in capsys.readouterr().out


def test_every_record_is_listed_and_explained(capsys):
    assert main(["explain"]) == 0
    assert {line.split()[0] for line in capsys.readouterr().out.splitlines()} == set(BREAKS)
    for record in BREAKS.values():
        assert main(["explain", record.id]) == 0
        text = capsys.readouterr().out
        assert all(part in text for part in (record.summary, record.after.strip().splitlines()[0], "Since:", "Cure:"))


@pytest.mark.parametrize(
    "error",
    [
        "",
        "ZeroDivisionError: division by zero",
        "SyntaxError: invalid syntax",
        "ValueError: too many values to unpack (expected 2)",
        "RuntimeError: CUDA out of memory. Tried to allocate 2.00 GiB",
        "ModuleNotFoundError: No module named 'cv2'",
        "AttributeError: module 'torch' has no attribute 'tensro'",
        "AttributeError: module 'numpy' has no attribute 'arrray'",
        "ImportError: cannot import name 'Model' from 'model'",
    ],
)
def test_unknown_error_is_admitted(error, capsys):
    assert main(["explain", error]) == 1
    assert "not known" in capsys.readouterr().out
