import io
import re
import sys
import textwrap

import pytest

from torchcompat import explaining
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
# As the releases that had them print them.
WARNINGS = {
    "UserWarning: The default behavior for interpolate/upsample with float scale_factor changed in 1.6.0 to align with "
    "other frameworks/libraries": "interpolate-scale",
    "If you wish to restore the old behavior, please set recompute_scale_factor=True.": "interpolate-scale",
    "To get the last learning rate computed by the scheduler, please use `get_last_lr()`.": "scheduler-closed-form",
    "The default value of the antialias parameter of all the resizing transforms": "torchvision-antialias",
    "UserWarning: Detected call of `lr_scheduler.step()` before `optimizer.step()`.": "scheduler-numbering",
    "The epoch parameter in `scheduler.step()` was not necessary and is being deprecated": "scheduler-chained",
    "Default grid_sample and affine_grid behavior has changed to align_corners=False": "grid-corners",
    "Default upsampling behavior when mode=bilinear is changed to align_corners=False": "upsample-corners",
    "UserWarning: __floordiv__ is deprecated, and its behavior will change": "floor-division",
    "FutureWarning: Default solver will be changed to 'lbfgs' in 0.22.": "sklearn-0-22-defaults",
    "UserWarning: volatile was removed and now has no effect.": "volatile",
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
    for error, shim in {**ERRORS, **WARNINGS}.items():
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
        "ModuleNotFoundError: No module named 'my_models'",
        "AttributeError: module 'torch' has no attribute 'tensro'",
        "AttributeError: module 'numpy' has no attribute 'arrray'",
        "ImportError: cannot import name 'Model' from 'model'",
    ],
)
def test_unknown_error_is_admitted(error, capsys):
    assert main(["explain", error]) == 1
    assert "not known" in capsys.readouterr().out


EDITED = "RuntimeError: one of the variables needed for gradient computation has been modified by an inplace operation"
NO_INTEGER = "TypeError: 'float' object cannot be interpreted as an integer"
GAN = "d.backward(retain_graph=True)\noptimizer.step()\ng.backward()"


def causes(folder, code, error, function="<module>"):
    """The ids that are given for an error in the last line of a script."""
    (folder / "main.py").write_text(code)
    *above, last = code.splitlines()
    frame = f'  File "{folder / "main.py"}", line {len(above) + 1}, in {function}\n    {last}\n'
    return [record.id for record in explaining.recognise(f"Traceback (most recent call last):\n{frame}{error}\n")]


def test_a_cause_that_the_script_rules_out_is_not_given(tmp_path):
    (tmp_path / "unrelated.py").write_text(GAN)
    assert causes(tmp_path, '"No optimizer, no step."\ny += 1  # step\ny.backward()', EDITED) == ["inplace-edit"]
    assert causes(tmp_path, "plot(x, y)", "ValueError: x and y must have same first dimension") == []
    assert causes(tmp_path, "labels.mean()", "RuntimeError: mean(): could not infer output dtype.") == []


def test_a_cause_in_a_file_that_is_imported_is_not_ruled_out(tmp_path):
    (tmp_path / "engine").mkdir()
    (tmp_path / "engine" / "loop.py").write_text("optimizer.step()")
    assert "step-before-backward" in causes(tmp_path, "import engine\ny.backward()", EDITED)


def test_part_of_a_traceback_rules_nothing_out(tmp_path):
    assert "step-before-backward" in causes(tmp_path, "y.backward()", EDITED, function="train")


def test_the_cause_that_the_source_shows_comes_first(tmp_path):
    assert causes(tmp_path, GAN, EDITED)[0] == "step-before-backward"
    lines = ["numpy.linspace(0, 1, 5.0)", "random.randint(0, 5.0)"]
    ids = ["numpy-float-count", "random-float-bounds"]
    for order in (1, -1):
        assert causes(tmp_path, "\n".join(["import numpy, random", *lines[::order]]), NO_INTEGER) == ids[::-order]


def test_an_error_alone_gets_each_cause_by_number(capsys):
    main(["explain", NO_INTEGER])
    assert re.search(r"(?s)the likeliest first.*\n1\. .*\n2\. .*\n3\. ", capsys.readouterr().out)


def test_ready_only_once_names_two_forward_passes_and_their_cure(capsys):
    main(["explain", "RuntimeError: Expected to mark a variable ready only once."])
    text = " ".join(capsys.readouterr().out.split())
    assert all(words in text for words in ("two forward passes", "concat_batches", "split_batch"))
