"""Where the global random generators stand, read without drawing from them."""

import random
import sys
from typing import Dict, Sequence

import torch

_WORDS = 624  # of a Mersenne Twister, which all three are


def states() -> Dict[str, str]:
    """For each generator that has been drawn from since it was seeded: a word of its state, and its position."""
    *words, position = random.getstate()[1]
    found = {"random": (words[0], position)}
    if "numpy.random" in sys.modules:
        state = sys.modules["numpy.random"].get_state()
        if isinstance(state, tuple):  # else it was given another algorithm
            found["numpy"] = int(state[1][0]), state[2]
    # Its layout has not changed since torch 1.0: the seed, two flags, the position, and then the words.
    head = torch.get_rng_state()[16:28].tolist()
    found["torch"] = _number(head[8:]), _number(head[:4]) or -1
    fresh = {"random": _WORDS, "numpy": _WORDS, "torch": -1}
    return {name: f"{word:x}+{position}" for name, (word, position) in found.items() if position != fresh[name]}


def _number(octets: Sequence[int]) -> int:
    return int.from_bytes(bytes(octets), sys.byteorder)
