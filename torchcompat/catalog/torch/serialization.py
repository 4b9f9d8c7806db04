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


def loads_more_than_weights(site: "Site") -> object:
    """Whether a `torch.load` is of a whole model or a training checkpoint, and not of tensors alone."""
    if not site.call or not site.lacks("weights_only"):
        return False
    return _is_checkpoint(site) or loads_a_whole_model(site)


def loads_a_whole_model(site: "Site") -> object:
    """Whether what is loaded, or an item of it, is called or used as only a module can be."""
    if not site.call or not site.lacks("weights_only"):
        return False
    for use in site.at(site.call).uses():
        while isinstance(use.parent, ast.Subscript):
            use = use.at(use.parent)
        if use.call or getattr(use.parent, "attr", "") in _OF_MODULES:
            return True
    return _conditions.MAYBE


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
    ),
    # Before the loaders below, so that it sees their refusals.
    Break(
        id="trust-pickles",
        kind=Kind.OPTIONAL,
        library="Python",
        since="0",
        summary="a file holds objects whose loading can run code",
        explanation="`torch.load`, `numpy.load` and `yaml.load` used to call any function that a file named. Whole "
        "models and instances of a project's classes need that, and so does an attack. With --trust-pickles the "
        "project's calls load as they did; use it only on files that you would run as programs.",
        before="model = torch.load(path)",
        after="model = torch.load(path, weights_only=False)",
        rules=(
            Wrapped("torch.load", ":load_trusted", when=loads_a_whole_model),
            Wrapped("numpy.load", "torchcompat.legacy.numpy.load:load_trusted", when=lambda site: _conditions.MAYBE),
            Wrapped("yaml.load", "torchcompat.legacy.yaml:load_trusted", when=lambda site: _conditions.MAYBE),
            Wrapped("yaml.load_all", "torchcompat.legacy.yaml:load_trusted", when=lambda site: _conditions.MAYBE),
        ),
        errors=(r"holds more than plain data",),
        depth=30,
    ),
    Break(
        id="torch-load",
        kind=Kind.LOUD,
        library="torch",
        since="2.6",
        summary="`torch.load` refuses numpy values, namespaces and old file formats",
        explanation="`weights_only` became the default, and allows little but tensors and dictionaries. The newest "
        "releases also refuse every file saved before 1.6. The shim reads plain data in any format through an "
        "allow-list, and leaves the rest to --trust-pickles.",
        before="state = torch.load(path)",
        after="state = torch.load(path, weights_only=False)  # only for a file that you trust",
        rules=(Wrapped("torch.load", ":load", when=loads_more_than_weights),),
        errors=(r"Weights only load failed", r"Cannot use ``weights_only=True`` with"),
        depth=40,
    ),
)
