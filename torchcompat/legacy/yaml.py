"""`yaml.load` and `load_all` with no loader, which used to read any Python object."""

from typing import Any, Callable, Iterator

import yaml

from torchcompat import effects, versions
from torchcompat.legacy._safe_pickle import unpickler
from torchcompat.legacy._safe_pickle.errors import UnsafePickleError

_PYTHON = "tag:yaml.org,2002:python/"


def load(original: Callable[..., Any], stream: Any, Loader: Any = None) -> Any:
    if Loader is not None:
        return original(stream, Loader)
    if not _has_default_loader():
        effects.note("yaml-load")
    return original(stream, _plain_loader())


def load_trusted(original: Callable[..., Any], stream: Any, Loader: Any = None) -> Any:
    return original(stream, Loader or _TrustingLoader)


class _TrustingLoader(yaml.Loader):
    def find_python_name(self, name: str, *args: Any, **kwargs: Any) -> Any:
        effects.note("trust-pickles")
        return super().find_python_name(name, *args, **kwargs)


def _plain_loader() -> Any:
    """Made for each call, to have the tags that the program has registered with PyYAML by now."""

    default = yaml.FullLoader if _has_default_loader() else None

    class PlainLoader(default or yaml.Loader):  # type: ignore[misc]
        pass

    for form in ("name", "module", "object", "object/new", "object/apply"):
        tag = f"{_PYTHON}{form}:"
        if default is None or tag not in default.yaml_multi_constructors:  # what loads without us still must
            PlainLoader.add_multi_constructor(tag, _construct)
    return PlainLoader


def _has_default_loader() -> bool:
    """PyYAML 5 has one, which knows some of the Python tags."""
    return hasattr(yaml, "FullLoader") and not versions.at_least("PyYAML", "6.0")


def _construct(loader: Any, path: str, node: Any) -> Any:
    effects.note("yaml-load")
    form = node.tag[len(_PYTHON) :].partition(":")[0]
    module, _, name = path.rpartition(".")
    try:
        if form == "module":
            raise UnsafePickleError(f"the module {path}")
        found = unpickler.find_global(module or "builtins", name)
        if form == "name":
            return found
        if form == "object":
            return _instance(loader, found, node)
        return _call(loader, found, node, new=form == "object/new")
    except UnsafePickleError as refusal:
        asked_for = refusal.args[0]
    effects.refuse(UnsafePickleError(asked_for, node.start_mark.name))  # here, since `load_all` reads on demand


def _instance(loader: Any, cls: Any, node: Any) -> Iterator[Any]:
    instance = cls.__new__(cls)
    yield instance  # PyYAML's way to let an object refer to itself
    unpickler.set_state(instance, loader.construct_mapping(node, deep=hasattr(cls, "__setstate__")))


def _call(loader: Any, function: Any, node: Any, *, new: bool) -> Any:
    if isinstance(node, yaml.SequenceNode):
        parts = {"args": loader.construct_sequence(node, deep=True)}
    else:
        parts = loader.construct_mapping(node, deep=True)
    if parts.get("kwds"):
        raise UnsafePickleError("a constructor with keywords")
    args = parts.get("args", ())
    instance = function.__new__(function, *args) if new and isinstance(function, type) else function(*args)
    if parts.get("state"):
        instance = unpickler.set_state(instance, parts["state"])
    if parts.get("listitems"):
        instance.extend(parts["listitems"])
    for key, value in parts.get("dictitems", {}).items():
        instance[key] = value
    return instance
