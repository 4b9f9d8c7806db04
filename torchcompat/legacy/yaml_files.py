"""`yaml.load` and `load_all` with no loader, which read Python objects up to PyYAML 5."""

from typing import Any, Callable, Iterator

import yaml

from torchcompat import effects
from torchcompat.legacy import plain_data
from torchcompat.legacy.refusals import UnsafePickleError

_PYTHON = "tag:yaml.org,2002:python/"


def load(original: Callable[..., Any], stream: Any, *args: Any, **kwargs: Any) -> Any:
    if args or kwargs.get("Loader") is not None:
        return original(stream, *args, **kwargs)
    effects.note("yaml-load")
    return original(stream, **{**kwargs, "Loader": _plain_loader()})


def load_trusted(original: Callable[..., Any], stream: Any, *args: Any, **kwargs: Any) -> Any:
    if args or kwargs.get("Loader") is not None:
        return original(stream, *args, **kwargs)
    return original(stream, **{**kwargs, "Loader": _TrustingLoader})


class _TrustingLoader(yaml.Loader):
    def find_python_name(self, name: str, *args: Any, **kwargs: Any) -> Any:
        effects.note("trust-pickles")
        return super().find_python_name(name, *args, **kwargs)


def _plain_loader() -> Any:
    """Made for each call, to have the tags that the program has registered with PyYAML by now."""

    class PlainLoader(yaml.Loader):
        pass

    for tag in ("name", "module", "object", "object/new", "object/apply"):
        PlainLoader.add_multi_constructor(f"{_PYTHON}{tag}:", _construct)
    return PlainLoader


def _construct(loader: Any, path: str, node: Any) -> Any:
    form = node.tag[len(_PYTHON) :].partition(":")[0]
    module, _, name = path.rpartition(".")
    try:
        if form == "module":
            raise UnsafePickleError(f"the module {path}")
        found = plain_data.find_global(module or "builtins", name)
        if form == "name":
            return found
        if form == "object":
            return _instance(loader, found, node)
        return _call(loader, found, node, new=form == "object/new")
    except UnsafePickleError as refusal:
        raise UnsafePickleError(refusal.args[0], node.start_mark.name) from None


def _instance(loader: Any, cls: Any, node: Any) -> Iterator[Any]:
    instance = cls.__new__(cls)
    yield instance  # PyYAML's way to let an object refer to itself
    plain_data.set_state(instance, loader.construct_mapping(node, deep=hasattr(cls, "__setstate__")))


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
        instance = plain_data.set_state(instance, parts["state"])
    if parts.get("listitems"):
        instance.extend(parts["listitems"])
    for key, value in parts.get("dictitems", {}).items():
        instance[key] = value
    return instance
