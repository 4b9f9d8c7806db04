"""Imports run one way, also those inside functions."""

import ast
from pathlib import Path

import torchcompat

PACKAGE = Path(torchcompat.__file__).parent
# From the top down. A part may import only those of later lines.
LAYERS = """
    __main__
    cli
    verify installing
    requirements
    extensions
    __init__ old
    fixing
    runtime
    trace explaining scope bounds
    settings
    old_libraries
    dating
    findings
    catalog
    source
    dataloader lr_scheduler
    legacy
    tensors
    versions effects
    context
    cache frames
    _gc _public _typing distributions errors folders libraries scratch
"""
LEVELS = {part: level for level, line in enumerate(LAYERS.splitlines()) for part in line.split()}
MAY_IMPORT_TORCH_AT_ONCE = ("legacy", "dataloader", "lr_scheduler", "tensors", "trace")


def module_name(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).replace(".__init__", "")


TREES = {module_name(path): ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")}


def imported(nodes):
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                name = f"{node.module}.{alias.name}"
                if alias.name != "__version__":
                    yield name if name in TREES else node.module


GRAPH = {name: set(imported(ast.walk(tree))) & set(TREES) for name, tree in TREES.items()}


def part(module):
    return f"{module}.__init__".split(".")[1]


def test_every_part_has_a_layer():
    assert set(map(part, TREES)) <= set(LEVELS)


def test_no_part_imports_one_beside_or_above_it():
    crossing = [(module, other) for module, others in GRAPH.items() for other in others if part(module) != part(other)]
    assert [pair for pair in crossing if LEVELS[part(pair[0])] >= LEVELS[part(pair[1])]] == []


def test_no_modules_import_each_other_in_a_cycle():
    left = dict(GRAPH)
    while True:
        needed = set().union(*left.values())
        inner = {name: others for name, others in left.items() if name in needed and others & set(left)}
        if inner == left:
            break
        left = inner
    assert not left, ", ".join(sorted(left))


def test_the_commands_that_read_source_need_no_torch():
    eager = [
        name for name, tree in TREES.items() if "torch" in {each.partition(".")[0] for each in imported(tree.body)}
    ]
    assert [name for name in eager if part(name) not in MAY_IMPORT_TORCH_AT_ONCE] == []
