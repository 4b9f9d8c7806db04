"""The `when` of rules that share one, or that need more than a line."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog.rules import When

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_LINEAR_MODES = ("linear", "bilinear", "trilinear")
_NOT_WEIGHTS = ("args", "opt", "config", "cfg", "namespace", "np", "numpy", "best", "vocab")


def only_in_a_run(site: "Site") -> bool:
    """For a break that hangs on values which no source shows."""
    return False


def is_called(site: "Site") -> bool:
    return site.call is not None


def is_called_bare(site: "Site") -> bool:
    return site.call is not None and not (site.call.args or site.call.keywords)


def on_a_tensor(site: "Site") -> bool:
    return site.receiver.tensor


def passing(*keywords: str) -> When:
    return lambda site: site.passes(*keywords)


def lacking(keyword: str, position: int) -> When:
    return lambda site: site.lacks(keyword, position)


def where_applied(condition: When) -> When:
    """For a layer's class: whether `condition` holds at a call of an instance."""
    return lambda site: any(map(condition, site.calls_of_instance()))


def needs_gradients(site: "Site") -> bool:
    return (bool(site.name) or site.receiver.tensor) and site.file_has("backward", "forward", "grad")


def is_instance_function(site: "Site") -> bool:
    """Whether this is the base of a class whose `forward` is no static method."""
    members = site.parent.body if isinstance(site.parent, ast.ClassDef) else []
    forward = [member for member in members if isinstance(member, ast.FunctionDef) and member.name == "forward"]
    return any(
        not member.decorator_list and member.args.args[:1] and member.args.args[0].arg == "self" for member in forward
    )


def upsamples_unaligned(mode_position: int) -> When:
    def holds(site: "Site") -> bool:
        mode = site.constant("mode", mode_position)
        is_linear = mode in _LINEAR_MODES or (mode is ... and site.argument("mode", mode_position) is not None)
        return is_linear and site.lacks("align_corners", mode_position + 1)

    return holds


def names_linear_mode(site: "Site") -> bool:
    return any(site.constant("mode", position) in _LINEAR_MODES for position in (2, 3))


def scales_by_fraction(position: int) -> When:
    def holds(site: "Site") -> bool:
        factor = site.constant("scale_factor", position)
        if site.passes("recompute_scale_factor"):
            return False
        if factor is ...:
            return site.value("scale_factor", position).floating
        return any(isinstance(part, float) and part % 1 for part in (factor if isinstance(factor, tuple) else [factor]))

    return holds


def resizes_to_one(position: int) -> When:
    def holds(site: "Site") -> bool:
        size = site.constant("size", position)
        return 1 in (size if isinstance(size, tuple) else [size]) and names_linear_mode(site)

    return holds


def shuffles(site: "Site") -> bool:
    """Whether a loader may be told to shuffle."""
    return site.argument("shuffle", 2) is not None and site.constant("shuffle", 2) not in (False, None)


def has_workers_with_numpy(site: "Site") -> bool:
    has_workers = site.argument("num_workers", 5) is not None and site.constant("num_workers", 5) != 0
    return has_workers and not site.passes("worker_init_fn") and site.file_uses("numpy.random")


def is_hand_written_loader(site: "Site") -> bool:
    return site.file_has("_DataLoaderIter", "DataLoaderIter")


def is_loaders_own_import(site: "Site") -> bool:
    """Whether a hand-written loader imports this very module. What it imports from within is found by name."""
    is_exact = isinstance(site.node, ast.alias) and site.names.imported(site.node) == site.name
    return is_exact and is_hand_written_loader(site)


def starts_unguarded_process(site: "Site") -> bool:
    """A fork server imports the main script again, and pickles what a `Process` is given."""
    is_exposed = site.name.endswith("Process") or site.scopes.enclosing(site.node, ast.FunctionDef) is None
    return site.call is not None and is_exposed and not site.file_has("__name__")


def is_next_of_iterator(site: "Site") -> bool:
    return is_called_bare(site) and site.receiver.made_by.startswith("iter(")


def steps_by_epoch(site: "Site") -> bool:
    return any(step.argument("epoch", 0) for step in site.calls_of("step"))


def ranks_differ(site: "Site") -> bool:
    ranks = {site.value("input", 0).rank, site.value("target", 1).rank}
    return len(ranks) == 2 and None not in ranks


def has_narrow_target(site: "Site") -> bool:
    target = site.value("target", 1)
    return target.narrow and not target.byte


def loads_more_than_weights(site: "Site") -> bool:
    """Whether a `torch.load` is of a whole model or a training checkpoint, and not of tensors alone."""
    if not site.call or not site.lacks("weights_only"):
        return False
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


def loads_objects(site: "Site") -> bool:
    """Whether an `np.load` is of a dictionary, a Python 2 file, or what this file saves as an object array."""
    is_of_objects = site.chained in ("item", "tolist") or site.passes("encoding")
    file = site.argument("file", 0)
    ragged = [ast.dump(save.operand_nodes[0]) for save in site.calls_of("save") if saves_ragged(save)]
    return site.lacks("allow_pickle", 2) and (is_of_objects or (file is not None and ast.dump(file) in ragged))


def is_ragged(site: "Site", position: int = 0) -> bool:
    rows = getattr(site.inference.definition(site.argument("object", position)), "elts", [])
    lengths = {len(row.elts) for row in rows if isinstance(row, (ast.List, ast.Tuple))}
    return len(lengths) > 1 and not site.passes("dtype") and site.argument("dtype", position + 1) is None


def saves_ragged(site: "Site") -> bool:
    """Photographs are seldom all of one size."""
    rows = site.inference.definition(site.argument("arr", 1))
    return is_ragged(site, 1) or (isinstance(rows, ast.ListComp) and site.mentions(rows.elt, "imread"))


def takes_lazy_iterable(site: "Site") -> bool:
    argument = site.inference.definition(site.argument("tup", 0))
    is_view = site.value("tup", 0).made_by in ("builtins.map", "builtins.zip", "builtins.filter", ".values")
    return is_view or isinstance(argument, ast.GeneratorExp)


def takes_a_set(site: "Site") -> bool:
    argument = site.inference.definition(site.argument("population", 0))
    is_view = site.value("population", 0).made_by in ("builtins.set", ".keys", ".items")
    return is_view or isinstance(argument, (ast.Set, ast.SetComp))


def takes_a_float(site: "Site") -> bool:
    return bool(site.name) and any(site.inference.of(argument).floating for argument in site.operand_nodes)


def resizes_with_no_filter(site: "Site") -> bool:
    if not site.lacks("resample", 1) or site.receiver.array or site.receiver.tensor:
        return False
    has_only_a_size = site.call is not None and len(site.call.args) == 1 and not site.call.keywords
    is_own_method = isinstance(site.node, ast.Attribute) and getattr(site.node.value, "id", "") == "self"
    is_image = site.receiver.made_by.startswith("PIL.Image.")
    return is_image or (has_only_a_size and not is_own_method and site.file_imports("PIL"))


def is_used(site: "Site") -> bool:
    return True


def names_only_local_rank(site: "Site") -> bool:
    names = [site.constant("", position) for position in range(3)]
    return "--local_rank" in names and "--local-rank" not in names


def resumes_at_an_epoch(site: "Site") -> bool:
    return site.passes("last_epoch") and site.constant("last_epoch") != -1


def may_set_epsilon(site: "Site") -> bool:
    """With the default `eps`, where it is added changes only the last digits."""
    return not site.lacks("eps", 3)


def is_base_left_out(site: "Site") -> bool:
    """Whether this is the base of a class whose `__init__` calls no other."""
    members = site.parent.body if isinstance(site.parent, ast.ClassDef) else []
    constructors = [member for member in members if isinstance(member, ast.FunctionDef) and member.name == "__init__"]
    return any(not site.mentions(constructor, "__init__") for constructor in constructors)


def has_whole_beta(site: "Site") -> bool:
    betas = site.constant("betas", 2)
    return isinstance(betas, tuple) and any(isinstance(beta, int) for beta in betas)


def is_of_element_tree(site: "Site") -> bool:
    return site.file_imports("xml") and not site.file_imports("lxml")


def has_three_means_for_grey(site: "Site") -> bool:
    means = site.constant("mean", 0)
    is_grey = site.file_has("MNIST", "FashionMNIST", "EMNIST", "KMNIST") and not site.file_has("Grayscale", "convert")
    return isinstance(means, tuple) and len(means) == 3 and is_grey
