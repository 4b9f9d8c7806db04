"""What all modules have: names, modes, and the order of their children."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Pattern, RewrittenMethod

if TYPE_CHECKING:
    from torchcompat.source.site import Site


def names_with_a_dot(site: "Site") -> bool:
    name = site.argument("name", 0)
    name = name.left if isinstance(name, ast.BinOp) else name
    return site.mentions(name, ".") and not site.mentions(name, "replace", "split")


def is_given_no_bool(site: "Site") -> bool:
    mode = site.literal(site.argument("mode", 0))
    return type(mode) is int and site.receiver.made_by.startswith("torch.nn.")


def is_given_a_plain_dict(site: "Site") -> object:
    modules = site.inference.definition(site.argument("modules", 0))
    if not isinstance(modules, ast.Dict):
        return isinstance(modules, ast.DictComp)
    keys = [site.literal(key) for key in modules.keys]
    return not all(isinstance(key, str) for key in keys) or keys != sorted(keys)


RECORDS = (
    Break(
        id="moduledict-order",
        kind=Kind.SILENT,
        since="1.7",
        summary="`ModuleDict` keeps the order of a plain dict, where it sorted the keys",
        explanation=(
            "The order decides how a loop applies the layers, and how an optimizer's saved state is matched with the "
            "parameters. An OrderedDict or a list of pairs always kept its order, and `ParameterDict` still sorts."
        ),
        before="nn.ModuleDict(layers)",
        after="nn.ModuleDict(sorted(layers.items()))",
        rules=(PatchedMethod("torch.nn.ModuleDict.update", ":update_sorted", when=is_given_a_plain_dict),),
        link="https://github.com/pytorch/pytorch/pull/40905",
    ),
    Break(
        id="dotted-module-name",
        kind=Kind.LOUD,
        since="0.4",
        summary="a module's name can't contain a dot",
        explanation=(
            "Early DenseNets named their layers so. The names are also the keys of their checkpoints, so the shim "
            "keeps them. To do without it, change both together."
        ),
        before='self.add_module("norm.1", nn.BatchNorm2d(64))',
        after='self.add_module("norm1", nn.BatchNorm2d(64))  # and rename the keys of the checkpoint',
        rules=(
            PatchedMethod("torch.nn.Module.add_module", ":add_module"),
            PatchedMethod("torch.nn.Module._load_from_state_dict", ":load_dotted_children"),
            Pattern(".add_module", when=names_with_a_dot),
        ),
        errors=(r"module name can\\?'t contain \"\.\"",),
    ),
    Break(
        id="train-mode",
        kind=Kind.LOUD,
        since="1.9",
        summary="`model.train(mode)` refuses a mode that is no bool, such as 0 or 1",
        explanation="Any value was taken by its truth. Flags from the command line are often ints.",
        before="model.train(args.is_training)",
        after="model.train(bool(args.is_training))",
        rules=(RewrittenMethod("torch.nn.Module.train", ":train", when=is_given_no_bool),),
        errors=(r"training mode is expected to be boolean",),
    ),
)
