"""On a real old release: generate the calls of the chosen names, and record what the valid ones do.

python -m matrix.census.old_side CACHE RESULTS SHARE SEED PATTERN...
"""

import ctypes
import fnmatch
import functools
import pickle
import random
import sys
from pathlib import Path

from matrix.census import generation, inputs, outcomes
from matrix.census.cache import Cache
from matrix.census.isolation import Guard
from matrix.census.subjects import subjects

_MODELS = "torchvision.models."
_PERTURB = -6  # glibc's M_PERTURB: fill new memory with a pattern
_mallopt = ctypes.CDLL(None).mallopt


def observe(call):
    """The outcome, without the parts that depend on uninitialised memory."""
    namespace = dict(vars(inputs))
    try:
        exec(outcomes.as_function(call, "call"), namespace)
    except SyntaxError:  # a default that is not Python, or a keyword such as `from`
        return {"error": "SyntaxError"}
    if _MODELS in call:
        return outcomes.observe(namespace["call"])
    _mallopt(_PERTURB, 0xBF)
    first = outcomes.observe(namespace["call"])
    _mallopt(_PERTURB, 0xC0)
    second = first if "error" in first else outcomes.observe(namespace["call"])
    _mallopt(_PERTURB, 0)
    if "error" in second:
        return second
    return {aspect: value for aspect, value in first.items() if repr(value) == repr(second.get(aspect))}


def valid_calls(guard, cache, name, forms):
    """The pickled outcome of each call that the release takes."""
    with cache.of(name) as known:

        def is_valid(call):
            if call not in known:
                outcome = guard.make(call, functools.partial(observe, call), 600 if _MODELS in call else 1)
                known[call] = None if "error" in outcome else pickle.dumps(outcome, protocol=4)
            return known[call] is not None

        found = ([form] if isinstance(form, str) else generation.calls(form, is_valid) for form in forms)
        return {call: known[call] for calls in found for call in calls if is_valid(call)}


def is_chosen(name, patterns, share, seed):
    is_drawn = share == 1 or (not name.startswith(_MODELS) and random.Random(f"{seed} {name}").random() < share)
    wanted = [pattern for pattern in patterns if not pattern.startswith("!")] or ["*"]
    unwanted = [pattern[1:] for pattern in patterns if pattern.startswith("!")]
    matches = functools.partial(fnmatch.fnmatchcase, name)
    return is_drawn and any(map(matches, wanted)) and not any(map(matches, unwanted))


def main(folder, results, share, seed, *patterns):
    forms = subjects()
    names = [name for name in sorted(forms) if is_chosen(name, patterns, float(share), seed)]
    guard, cache = Guard(), Cache(folder)
    calls = list(guard.map(lambda name: valid_calls(guard, cache, name, forms[name]), names))
    Path(results).write_bytes(pickle.dumps(dict(zip(names, calls)), protocol=4))


if __name__ == "__main__":
    main(*sys.argv[1:])
