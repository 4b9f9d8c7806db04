"""Record the public names of the installed torch in names.txt, beside those of the releases that are there already.

tests/test_names.py reads the file to find what a new release has removed.
"""

import importlib
import inspect
import pkgutil
import textwrap
import warnings
from collections import defaultdict
from itertools import groupby
from pathlib import Path
from typing import Any, Dict, List, Set, Tuple

FILE = Path(__file__).with_suffix(".txt")
HEADER = "# Written by names.py: each namespace's public names, under the recorded releases that have them."

NAMESPACES = (
    "torch",
    "torch.Tensor",
    "torch.autograd",
    "torch.backends.cudnn",
    "torch.cuda",
    "torch.cuda.amp",
    "torch.distributed",
    "torch.distributions",
    "torch.fft",
    "torch.hub",
    "torch.jit",
    "torch.linalg",
    "torch.multiprocessing",
    "torch.nn",
    "torch.nn.Module",
    "torch.nn.functional",
    "torch.nn.init",
    "torch.nn.parallel",
    "torch.nn.utils",
    "torch.nn.utils.rnn",
    "torch.onnx",
    "torch.optim",
    "torch.optim.lr_scheduler",
    "torch.utils",
    "torch.utils.checkpoint",
    "torch.utils.data",
    "torch.utils.model_zoo",
)

Names = Dict[str, Set[str]]  # for each dotted name, the releases that have it


def order(release: str) -> Tuple[int, ...]:
    return tuple(int(number) for number in release.split("."))


def installed_release() -> str:
    return ".".join(importlib.import_module("torch").__version__.split(".")[:2])


def find(namespace: str) -> Any:
    """The module or class of that name, or None if this release has none."""
    parent, _, name = namespace.rpartition(".")
    if name[0].isupper():
        return getattr(importlib.import_module(parent), name)
    try:
        return importlib.import_module(namespace)
    except ModuleNotFoundError:
        return None


def submodules(owner: Any) -> Set[str]:
    return {module.name for module in pkgutil.iter_modules(getattr(owner, "__path__", []))}


def is_incidental(value: Any) -> bool:
    """Whether a module holds this only because it imported it for its own use, like `math` or `List`."""
    if inspect.ismodule(value):
        return True
    home = getattr(value, "__module__", None)
    return home == "__future__" or (callable(value) and isinstance(home, str) and home.partition(".")[0] != "torch")


def public_names(namespace: str) -> Set[str]:
    owner = find(namespace)
    if owner is None:
        return set()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # reading a deprecated name warns
        names = {name for name in dir(owner) if not is_incidental(getattr(owner, name, None))}
    names.discard("tqdm")  # torch defines its own only where the package is not installed
    return {name for name in names | submodules(owner) if not name.startswith("_")}


def read(file: Path = FILE) -> Names:
    names: Names = defaultdict(set)
    _, first, *entries = file.read_text().replace("\n    ", " ").splitlines()
    releases = first.split()[1:]
    for entry in entries:
        namespace, spans, *members = entry.split()
        for span in spans.split(","):
            ends = span.split("-")
            for member in members:
                names[f"{namespace}.{member}"].update(releases[releases.index(ends[0]) : releases.index(ends[-1]) + 1])
    return names


def as_spans(having: Set[str], releases: List[str]) -> str:
    """Such as "1.0-1.4,1.13"."""
    runs = [list(run) for has, run in groupby(releases, having.__contains__) if has]
    return ",".join(run[0] if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)


def write(names: Names, file: Path = FILE) -> None:
    releases = sorted(set().union(*names.values()), key=order)
    groups = defaultdict(list)
    for name, having in sorted(names.items()):
        if having:
            namespace, _, member = name.rpartition(".")
            groups[namespace, as_spans(having, releases)].append(member)
    lines = [HEADER, " ".join(["releases", *releases])]
    for heading, members in sorted(groups.items()):
        lines += textwrap.wrap(" ".join([*heading, *members]), 120, subsequent_indent="    ", break_on_hyphens=False)
    # A sweep may be stopped at any moment, and the file holds hours of it.
    draft = file.with_suffix(".tmp")
    draft.write_text("\n".join(lines) + "\n")
    draft.replace(file)


def main() -> None:
    release = installed_release()
    present = {f"{namespace}.{name}" for namespace in NAMESPACES for name in public_names(namespace)}
    names = read() if FILE.exists() else defaultdict(set)
    for having in names.values():
        having.discard(release)
    for name in present:
        names[name].add(release)
    write(names)
    print(f"torch {release}: {len(present)} names")


if __name__ == "__main__":
    main()
