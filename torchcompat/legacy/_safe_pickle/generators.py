"""numpy's `RandomState`, in each form that its releases pickle."""

from typing import Any

import numpy as np

from torchcompat.legacy._safe_pickle.errors import UnsafePickleError

_WORDS = 624


class _Unused:
    """The bit generator and its seed, which numpy 2 saves too. The `RandomState`'s own state repeats what matters."""

    def __init__(self, *_: Any) -> None:
        pass

    def __setstate__(self, state: Any) -> None:
        pass


def _unused(*_: Any) -> _Unused:
    return _Unused()


def _random_state(*_: Any) -> Any:
    return np.random.RandomState(0)


def set_random_state(instance: Any, state: Any) -> Any:
    """numpy reads the words from `position` on, without checking it."""
    if isinstance(state, dict):
        words = state["state"]
        state = state["bit_generator"], words.get("key"), words.get("pos"), state["has_gauss"], state["gauss"]
    if state[0] != "MT19937":
        raise UnsafePickleError(f"the bit generator {state[0]}")
    key, position = np.array(state[1], np.uint32), int(state[2])
    if key.shape != (_WORDS,) or not 0 <= position <= _WORDS:
        raise UnsafePickleError("a generator whose state is out of bounds")
    instance.set_state(("MT19937", key, position, *state[3:]))
    return instance


STAND_INS = {
    "numpy.random.__RandomState_ctor": _random_state,
    "numpy.random._pickle.__randomstate_ctor": _random_state,
    "numpy.random._pickle.__bit_generator_ctor": _unused,
    "numpy.random._mt19937.MT19937": _unused,
    "numpy.random.bit_generator.SeedSequence": _unused,
    "numpy.random.bit_generator.__pyx_unpickle_SeedSequence": _unused,
}
