"""Run each record's `after` snippet on sample values, and print the errors as JSON. It changes global settings."""

import ast
import contextlib
import io
import json
import textwrap
from importlib import import_module

from tests.snippet_samples import BASES, IMPORTS, MODULES, OTHER_SAMPLES, SAMPLES
from torchcompat.catalog import RECORDS
from torchcompat.libraries import LIBRARIES


def library_names():
    names = {}
    for module in map(import_module, MODULES.split()):
        public = [name for name in dir(module) if not name.startswith("_")]
        names.update((name, getattr(module, name)) for name in public if callable(getattr(module, name)))
    for row in LIBRARIES.values():
        for name, origin in {row.module: row.module, **row.aliases}.items():
            module, _, last = origin.rpartition(".")
            exec(f"from {module} import {last} as {name}" if module else f"import {origin} as {name}", names)
    exec(IMPORTS, names)
    return names


def run(record, libraries):
    source = record.after
    if record.id in BASES:
        body = textwrap.indent(source, "        ")
        source = f"class Example({BASES[record.id]}):\n    def __init__(self):\n{body}\nExample()"
    elif source.startswith("return "):
        source = source[len("return ") :]
    samples = {name: value for value, names in SAMPLES.items() for name in names.split()}
    samples.update(OTHER_SAMPLES.get(record.id, {}))
    used = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
    namespace = {**libraries, "__name__": __name__}
    for name in [name for name in samples if name in used]:  # a later sample may use an earlier one
        namespace[name] = eval(samples[name], namespace)
    exec(source, namespace)


def errors():
    libraries = library_names()
    for record in RECORDS:
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                run(record, libraries)
        except Exception as error:
            yield record.id, repr(error)


if __name__ == "__main__":
    print(json.dumps(dict(errors())))
