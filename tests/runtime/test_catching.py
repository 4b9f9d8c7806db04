"""A shim that replaces an error leaves it to code that may count on it, and to no other."""

import pytest

from tests.runtime.projects import printed, write
from torchcompat import versions

needs_new_torch = pytest.mark.skipif(not versions.at_least("torch", "2.0"), reason="these are no errors yet")

PROBES = """
    import contextlib, torch

    loss, mask, crossed = torch.tensor(2.0), torch.ones(1) > 0, torch.ones(2, 3).t() > 0
    try:
        print(loss[0])
    except IndexError:
        print("caught")
    try:
        print((1 - mask).tolist())
    except RuntimeError:
        print("caught")
    try:
        from torch._six import inf
        print(inf)
    except ImportError:
        print("caught")
    try:
        print(next(iter([iter(torch.utils.data.DataLoader([3]))])).next().item())
    except AttributeError:
        print("caught")
    print("caught" if not hasattr(torch, "gesv") else torch.gesv.__name__)
"""

BYSTANDERS = """
    import torch

    loss, mask = torch.tensor(2.0), torch.ones(1) > 0
    try:
        print(loss[0], (1 - mask).tolist(), torch.gesv.__name__)
    except KeyError:
        pass
    try:
        print(loss[0])
        print((1 - mask).tolist())
    except Exception:
        pass
    try:
        print((1 - mask).tolist())
    except RuntimeError as error:
        if "out of memory" not in str(error):
            raise
    print(hasattr(torch, "other") or torch.gesv.__name__)
"""


@pytest.fixture
def run(zygote, tmp_path):
    def run(script, *flags):
        write(tmp_path, {"main.py": script})
        return zygote.run(*flags, "main.py", cwd=tmp_path)

    return run


@needs_new_torch
def test_code_of_unknown_age_gets_the_errors_that_it_catches(run):
    assert printed(run(PROBES)) == ["caught"] * 5


def test_code_that_is_older_than_an_error_never_meets_it(run):
    assert printed(run(PROBES, "--written-for", "0.3")) == ["2.0", "[0]", "inf", "3", "gesv"]


def test_a_handler_that_is_about_something_else_withholds_nothing(run):
    assert printed(run(BYSTANDERS)) == ["2.0 [0] gesv", "2.0", "[0]", "[0]", "gesv"]


def test_indexing_a_scalar_keeps_its_gradient(run):
    script = """
        import torch
        w = torch.ones(1, requires_grad=True)
        ((w * 5).sum()[0] + w.sum()).backward()
        print(w.grad.item())
    """
    assert printed(run(script, "--written-for", "0.4")) == ["6.0"]


@pytest.mark.skipif(not versions.at_least("numpy", "2.0"), reason="numpy has a product of its own")
@pytest.mark.parametrize(("flags", "owner"), [((), "itertools"), (("--written-for", "1.0"), "numpy")])
def test_a_star_import_overwrites_only_for_old_code(run, flags, owner):
    script = """
        from itertools import product
        from numpy import *
        print(type(product([2, 3])).__module__, cumproduct([2, 3]).tolist())
    """
    assert printed(run(script, *flags)) == [f"{owner} [2, 6]"]
