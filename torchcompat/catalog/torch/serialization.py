"""`torch.load` of the files that it used to read."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_NOT_WEIGHTS = ("args", "opt", "config", "cfg", "namespace", "np", "numpy", "best", "vocab")
_OF_MODULES = ("eval", "train", "state_dict", "parameters", "named_parameters", "modules", "children", "module")
_OF_STATES = ("load_state_dict", "items", "keys", "values", "get", "pop", "update")
_CONVERSIONS = ("cpu", "cuda", "to", "float", "half", "double", "fuse")
_MODELS = ("model", "net", "network", "encoder", "decoder", "generator", "discriminator")


def loads_more_than_weights(site: "Site") -> object:
    """Whether a `torch.load` is of a whole model or a training checkpoint, and not of tensors alone."""
    if not site.call or not site.lacks("weights_only"):
        return False
    return _is_checkpoint(site) or loads_a_whole_model(site)


def loads_a_whole_model(site: "Site") -> object:
    """Whether what is loaded, or an item of it, is called or used as only a module can be."""
    if not site.call or not site.lacks("weights_only"):
        return False
    loaded = _past_conversions(site.at(site.call))
    uses = [_past_conversions(use) for use in loaded.uses()]
    if any(use.call or getattr(use.parent, "attr", "") in _OF_MODULES for use in uses):
        return True
    # The model may be used elsewhere. But a state of that name would be taken apart, or handed to `load_state_dict`.
    targets = getattr(loaded.parent, "targets", ())
    is_named = any(site.at(target).spelling.lower() in _MODELS for target in targets)
    is_state = any(_is_used_as_a_state(use) for use in loaded.uses()[1:])
    return (is_named and not is_state) or _conditions.MAYBE


def _past_conversions(site: "Site") -> "Site":
    """The whole of ``site["model"].float().to(device)``."""
    while True:
        if isinstance(site.parent, ast.Subscript) and site.parent.value is site.node:
            site = site.at(site.parent)
            continue
        call = site.at(site.parent).call if site.parent and getattr(site.parent, "attr", "") in _CONVERSIONS else None
        if call is None:
            return site
        site = site.at(call)


def _is_used_as_a_state(use: "Site") -> bool:
    user = use.parent
    name = getattr(getattr(user, "func", user), "attr", "")
    return isinstance(user, (ast.Subscript, ast.For, ast.Compare)) or name in _OF_STATES


def needs_trust(site: "Site") -> object:
    """Only the file can tell: most whole models load without."""
    return site.call is not None and site.lacks("weights_only") and _conditions.MAYBE


def _is_checkpoint(site: "Site") -> bool:
    assert site.call is not None
    if any(site.mentions(save.argument("obj", 0), *_NOT_WEIGHTS, whole=True) for save in site.calls_of("save")):
        return True
    user = site.scopes.parents[site.call]
    if isinstance(user, ast.Assign):
        is_weights = any(
            site.inference.definition(load.argument("state_dict", 0)) is site.call
            for load in site.calls_of("load_state_dict")
        )
        return not is_weights and site.mentions(user.targets[0], "checkpoint", "ckpt", "model", "net")
    return isinstance(user, (ast.Subscript, ast.Attribute))


RECORDS = (
    Break(
        id="python2-checkpoints",
        kind=Kind.LOUD,
        library="Python",
        since="3.0",
        summary="`torch.load` cannot decode the bytes in a checkpoint from Python 2",
        explanation="Python 2 pickled raw bytes, such as the contents of numpy arrays, as text. They are not UTF-8, so "
        "Python 3 fails to decode them. Latin-1 keeps every byte.",
        before="state = torch.load(path)",
        after='state = torch.load(path, encoding="latin1")',
        rules=(Wrapped("torch.load", ":load_python2", when=_conditions.only_in_a_run),),
        errors=(r"UnicodeDecodeError: '(ascii|utf-8)' codec can't decode byte",),
        measured=False,
        depth=20,
        always_kept=True,
    ),
    # Before the loaders below, so that it sees their refusals.
    Break(
        id="trust-pickles",
        kind=Kind.OPTIONAL,
        library="Python",
        since="0",
        summary="a file holds objects whose loading can run code",
        explanation="`torch.load`, `numpy.load` and `yaml.load` used to call any function that a file named. Hooks, "
        "functions and objects of other packages need that, and so does an attack. With --trust-pickles the "
        "project's calls load as they did; use it only on files that you would run as programs.",
        before="model = torch.load(path)",
        after="model = torch.load(path, weights_only=False)",
        rules=(
            Wrapped("torch.load", ":load_trusted", when=needs_trust),
            Wrapped("numpy.load", "torchcompat.legacy.numpy.load:load_trusted", when=lambda site: _conditions.MAYBE),
            Wrapped("yaml.load", "torchcompat.legacy.yaml:load_trusted", when=lambda site: _conditions.MAYBE),
            Wrapped("yaml.load_all", "torchcompat.legacy.yaml:load_trusted", when=lambda site: _conditions.MAYBE),
        ),
        errors=(r"holds more than plain data",),
        depth=30,
        runs_code=True,
    ),
    Break(
        id="torch-load",
        kind=Kind.LOUD,
        since="2.6",
        summary="`torch.load` refuses whole models, numpy values, namespaces and old file formats",
        explanation="`weights_only` became the default, and allows little but tensors and dictionaries. The newest "
        "releases also refuse every file saved before 1.6. The shim reads plain data in any format through an "
        "allow-list, rebuilds torch's and the project's objects from their state, and leaves the rest to "
        "--trust-pickles.",
        before="state = torch.load(path)",
        after="state = torch.load(path, weights_only=False)  # only for a file that you trust",
        rules=(Wrapped("torch.load", ":load", when=loads_more_than_weights),),
        errors=(r"Weights only load failed", r"Cannot use ``weights_only=True`` with"),
        depth=40,
        always_kept=True,
        can_refuse=True,
    ),
    Break(
        id="foreign-paths",
        kind=Kind.LOUD,
        library="Python",
        since="0",
        summary="a checkpoint from Linux holds a `PosixPath`, which Windows cannot make; or the other way round",
        explanation="Training options often hold paths. The shim loads them as paths of this system.",
        before='torch.save({"folder": folder}, path)',
        after='torch.save({"folder": str(folder)}, path)',
        rules=(Wrapped("torch.load", ":load_foreign_paths", when=_conditions.only_in_a_run),),
        errors=(r"cannot instantiate '(Posix|Windows)Path' on your system",),
        measured=False,
        depth=50,
    ),
    Break(
        id="pickled-gpu-tensors",
        kind=Kind.LOUD,
        library="Python",
        since="0",
        summary="a checkpoint of early torch 0.1 calls `torch.cuda.FloatTensor`, whatever its `map_location`",
        explanation="A tensor was saved as a call of its class. Without a GPU, the shim makes it on the CPU.",
        before='state = torch.load(path, map_location="cpu")',
        after="torch.save(torch.load(path), path)  # once, on a machine with a GPU",
        rules=(Wrapped("torch.load", ":load_gpu_tensors", when=_conditions.only_in_a_run),),
        errors=(
            r"(?s)unpickler\.load\(\)(?!.*deserialize object).*Error: \n?[^\n]*(CUDA|NVIDIA|torch\.cuda\.\w+Tensor)",
        ),
        measured=False,
        depth=50,
    ),
)
