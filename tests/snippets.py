"""Run each record's `after` snippet on sample values, and print the outcomes as JSON. It changes global settings."""

import ast
import builtins
import contextlib
import io
import json
from importlib import import_module

from tests.snippet_samples import MODULES, OTHER_SAMPLES, PLAIN_MODULES, SAMPLES
from torchcompat.catalog import RECORDS
from torchcompat.libraries import LIBRARIES


def free_names(tree):
    used = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    bound = {node.id for node in used if isinstance(node.ctx, ast.Store)}
    for node in ast.walk(tree):
        bound.add(getattr(node, "asname", None) or getattr(node, "arg" if type(node) is ast.arg else "name", ""))
    return {node.id for node in used}, {name.partition(".")[0] for name in bound if name}


def library_names():
    names = {name.partition(".")[0]: __import__(name) for name in PLAIN_MODULES.split()}
    for module in map(import_module, MODULES.split()):
        names.update((name, getattr(module, name)) for name in dir(module) if callable(getattr(module, name)))
    for row in LIBRARIES.values():
        for name, origin in {row.module: row.module, **row.aliases}.items():
            module, _, last = origin.rpartition(".")
            with contextlib.suppress(ImportError):  # an optional library's snippets are then among those not run
                exec(f"from {module} import {last} as {name}" if module else f"import {origin} as {name}", names)
    return names


def outcome(record, libraries):
    try:
        tree = ast.parse(record.after)
        code = compile(tree, record.id, "exec")
    except SyntaxError:
        return "no statement of Python"
    samples = {name: value for value, names in SAMPLES.items() for name in names.split()}
    samples.update(OTHER_SAMPLES.get(record.id, {}))
    used, bound = free_names(tree)
    unknown = used - bound - {*libraries, *vars(builtins), *samples} | {
        name for name in used if samples.get(name) == ""
    }
    unknown |= used & {"super"}
    if unknown or ".cuda(" in record.after or '"cuda")' in record.after:
        return f"needs {' '.join(sorted(unknown)) or 'a GPU'}"
    namespace = {**libraries, "__name__": "snippet"}
    namespace.update((name, eval(samples[name], libraries)) for name in used & set(samples))
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            exec(code, namespace)
    except Exception as error:
        return f"failed: {error!r}"
    return "ran"


if __name__ == "__main__":
    known = library_names()
    print(json.dumps({record.id: outcome(record, known) for record in RECORDS}))
