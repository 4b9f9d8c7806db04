"""Under `torchcompat run`: make the calls as a project's own code, and keep those that differ from the old release."""

import functools
import importlib
import pickle
from pathlib import Path

from matrix.census import comparison, outcomes
from matrix.census.isolation import Guard


def compare(guard, project, release, job):
    index, (name, calls) = job
    functions = (outcomes.as_function(call, f"call_{number}") for number, call in enumerate(calls))
    (project / f"calls_{index}.py").write_text("\n".join(["from matrix.census.inputs import *", *functions]))
    importlib.invalidate_caches()
    module = importlib.import_module(f"calls_{index}")
    found = []
    for number, (call, pickled) in enumerate(calls.items()):
        new = guard.make(call, functools.partial(outcomes.observe, getattr(module, f"call_{number}")), 120)
        old = pickle.loads(pickled)
        if comparison.compare(call, old, new, release):
            found.append((name, call, old, new))
    return found


def main(release, expected, results):
    jobs = list(enumerate(pickle.loads(Path(expected).read_bytes()).items()))
    guard = Guard()
    found = guard.map(functools.partial(compare, guard, Path.cwd(), release), jobs)
    Path(results).write_bytes(pickle.dumps([one for part in found for one in part], protocol=4))
