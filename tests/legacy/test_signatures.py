"""Old parameters and defaults: the wrappers, and the catalog's rows against the installed libraries."""

import functools
import inspect
from importlib import import_module

import pytest

from torchcompat import context
from torchcompat.catalog import RECORDS
from torchcompat.catalog._signatures import old_default, old_signatures
from torchcompat.catalog.rules import PatchedMethod, Wrapped
from torchcompat.legacy import _signatures
from torchcompat.runtime.shims.shim import is_needed

LIBRARIES = "imageio librosa matplotlib networkx opencv-python pandas scikit-image scikit-learn scipy"


def today(y, *, sr=1, hop=2, footprint=None, kept=None):
    return y, sr, hop, footprint, kept


def wrapped(rules):
    (rule,) = rules
    return functools.partial(getattr(_signatures, rule.use.partition(":")[2])(*rule.given), today)


@pytest.fixture
def noted(monkeypatch):
    ids = []
    monkeypatch.setattr(context.current, "listeners", [ids.append])
    return ids


def test_an_old_call_is_translated(noted):
    call = wrapped(old_signatures("id", {"module:f": "y * sr hop selem=footprint n_jobs="}))
    assert call(0, 3, 4, selem=5, n_jobs=6) == (0, 3, 4, 5, None)
    assert set(noted) == {"id"}


def test_a_call_that_works_today_is_left_alone(noted):
    call = wrapped(old_signatures("id", {"module:f": "y * sr hop kept=footprint"}))
    assert call(0, hop=4, kept=5) == (0, 1, 4, None, 5)
    assert noted == []


@pytest.mark.parametrize(("args", "kwargs"), [((0, 1, 2, 3), {}), ((0, 1), {"sr": 2}), ((0,), {"typo": 1})])
def test_a_call_that_was_always_wrong_still_fails(args, kwargs):
    with pytest.raises(TypeError):
        wrapped(old_signatures("id", {"module:f": "y * sr hop"}))(*args, **kwargs)


def test_a_default_gives_way_to_the_caller(noted):
    assert wrapped(old_default("id", "module:f", "sr", 1, 9))(0, sr=3)[1] == 3
    assert wrapped(old_default("id", "module:f", "y", 0, 9))(0)[0] == 0
    assert noted == []
    assert wrapped(old_default("id", "module:f", "sr", 1, 9))(0)[1] == 9


def resolved(dotted):
    parent, _, name = dotted.rpartition(".")
    try:
        return import_module(dotted)
    except ImportError:
        return getattr(resolved(parent), name, None)


@pytest.mark.slow
@pytest.mark.parametrize("library", LIBRARIES.split())
def test_each_rule_fits_the_installed_library(library):
    """A misspelled target or parameter would otherwise be a shim that never acts."""
    records = [record for record in RECORDS if record.library == library and is_needed(record)]
    served = {rule.target for record in RECORDS for rule in record.rules if type(rule).__name__ == "Missing"}
    unfit = []
    for rule in (rule for record in records for rule in record.rules if isinstance(rule, (Wrapped, PatchedMethod))):
        function = resolved(rule.target)
        if function is None and rule.target not in served:
            unfit.append(rule.target)
        elif rule.use.endswith("_signatures:signature"):
            _, _, names, keywords = rule.given
            taken = inspect.signature(function).parameters
            if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in taken.values()):
                lost = [name for name in (*names, *keywords) if not {name, keywords.get(name, name)} & {"", *taken}]
                unfit += [f"{rule.target}({name})" for name in lost if name != "multichannel"]  # another record's
    assert unfit == []
