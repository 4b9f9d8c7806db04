"""Every public name of the installed release, with the forms in which it is called."""

import inspect
import re

import torch
import torchvision

from matrix.census import values, written
from matrix.census.generation import Form
from matrix.census.inputs import HAS_VARIABLES
from matrix.census.signatures import Parameter, of_builtin, of_python

# Names that change the process, read files, need a GPU, or are kernels that only torch itself calls.
_LEFT_OUT = re.compile(
    r"_|set_(default|num|flush|print|grad|anomaly|deterministic|autocast)|autocast|clear_autocast|init_num|get_num|"
    r"(seed|save|load|fork|wait|cuda|pin_memory|share_memory_|data_ptr|from_file|compiled_with_cxx11_abi)$|"
    r"(cudnn|miopen|mkldnn|fbgemm|native|s_native|s_copy|q_|batch_norm_|import_ir|parse_|merge_type)|.*(quantize|mkldnn)"
)
_ONLY_FLOATS = ("floats", "units", "strided", "ties", "edges")
_RECURRENT = [
    *(Parameter(name) for name in ("input_size", "hidden_size")),
    *(Parameter(name, "", default) for name, default in (("num_layers", "1"), ("bias", "True"))),
    *(Parameter(name, "", "False") for name in ("batch_first", "bidirectional")),
]
_NEEDED = ((), ("size",), ("scale_factor",), ("output_size",), ("probs",), ("logits",), ("covariance_matrix",))
_TRAINING = """\
net = nn.Linear(4, 2, bias=False).double(); net.weight.data.copy_(doubles(2, 4)); x = doubles(3, 4)
optimizer = optim.NAME(net.parameters(), {0})
def closure():
    optimizer.zero_grad()
    loss = net(x).tanh().pow(2).sum()
    loss.backward()
    return loss
for _ in range(4): optimizer.step(closure)
"""
_SCHEDULING = """\
optimizer = optim.SGD([nn.Parameter(floats(1))], 0.1, 0.9); rates = []
scheduler = optim.lr_scheduler.NAME(optimizer, {0})
for epoch in range(8):
    BODY
rates, scheduler.last_epoch"""
_NOTE_RATE = "rates.append(optimizer.param_groups[0]['lr'])"
_EPOCHS = (
    ("scheduler.step()", _NOTE_RATE, "optimizer.step()"),
    (_NOTE_RATE, "optimizer.step()", "scheduler.step()"),
    ("scheduler.step(epoch)", _NOTE_RATE, "optimizer.step()"),
    ("optimizer.step()", "scheduler.step()", "rates.append(scheduler.get_lr())"),
    ("optimizer.step()", "scheduler.step(1.0)", _NOTE_RATE),
)
_USES_OF_DISTRIBUTION = (
    *("d.sample()", "d.sample((3,))", "d.rsample()", "d.entropy()", "d.mean, d.variance", "d.enumerate_support()"),
    *("d.log_prob(d.mean.detach())", "d.log_prob(indices(4))", "d.log_prob(floats(4))", "d.log_prob(simplex(4))"),
    *("d.cdf(units(4))", "d.icdf(units(4))", "distributions.kl_divergence(d, distributions.NAME({0}))"),
)


def subjects():
    """Each name's forms. One that is plain text is a call as it stands."""
    found = {}
    for source in (_tensors, _functional, _layers, _optimizers, _distributions, _vision, written.calls):
        for name, forms in source():
            found.setdefault(name, []).extend(forms)
    return found


def _public(owner, test=callable):
    for name in dir(owner):
        value = getattr(owner, name, None)
        home = getattr(value, "__module__", None) or "torch"
        if not _LEFT_OUT.match(name) and test(value) and home.startswith("torch") and "jit" not in home:
            yield name, value


def _subclasses(owner, base):
    return _public(owner, lambda value: inspect.isclass(value) and issubclass(value, base) and value is not base)


def _overloads(name, function, is_method=False):
    if not inspect.isfunction(function):
        return of_builtin(getattr(function, "__name__", name), is_method)
    # Some only choose between two others, by `return_indices`.
    chosen = getattr(torch.nn.functional, f"{name}_with_indices", function)
    return [of_python(chosen, skip=is_method)]


def _forms(template, parameters, table=values.GENERAL, kinds=values.KINDS):
    if re.search("(?i)cosine_?embedding", template):  # old torch took any target, and broadcast it
        table = {**table, "target": ["signs(4)", "signs(4, 1)"]}
    elif "oss(" in template or "entropy" in template:
        table = {**table, "weight": ["units(4)", "units({s})"]}
    optional = {one.name for found in parameters for one in found if one.default == "None" and not one.type}
    return [Form(template, parameters, table, needs, kinds) for needs in _NEEDED if optional.issuperset(needs)]


def _functions(module, prefix, written_as, **options):
    for name, function in _public(module, inspect.isroutine):
        overloads = _overloads(name, function)
        template = f"{written_as}.{name}({{0}})"
        yield f"{prefix}.{name}", [form for one in overloads for form in _forms(template, [one], **options)]


def _is_kernel(dotted):
    """Whether a function of `torch` is only there for `torch.nn.functional` or a method to call."""
    name = dotted.rpartition(".")[2]
    return not getattr(torch, name).__doc__ and (name.endswith("_") or not hasattr(torch.Tensor, name))


def _tensors():
    yield from ((name, forms) for name, forms in _functions(torch, "torch", "torch") if not _is_kernel(name))
    for name, method in _public(torch.Tensor, lambda value: True):
        if callable(method):
            forms = [Form(f"{{t}}.{name}({{0}})", [one]) for one in _overloads(name, method, is_method=True)]
        else:
            forms = [Form(f"{{t}}.{name}", [])]
        yield f"torch.Tensor.{name}", forms


def _functional():
    yield from _functions(torch.nn.functional, "torch.nn.functional", "F", kinds=(*_ONLY_FLOATS, "longs", "masks"))
    yield from _functions(torch.nn.init, "torch.nn.init", "nn.init", kinds=("floats", "doubles", "strided"))


def _layers():
    for name, layer in _subclasses(torch.nn, torch.nn.Module):
        made = _RECURRENT if name in ("RNN", "LSTM", "GRU") else of_python(layer, skip=1)
        # Transformers are too large by default.
        made = [one._replace(default=None) if one.name in ("d_model", "nhead") else one for one in made]
        made = [one for one in made if one.name != "args"]
        forward = layer.forward_tensor if "forward_tensor" in vars(layer) and name == "GRU" else layer.forward
        parameters = [made, of_python(forward, skip=1)]
        for use in ("m({1}), m", "m.eval()({1})"):
            kinds = _ONLY_FLOATS if use.endswith("m") else ("floats",)
            yield f"torch.nn.{name}", _forms(f"m = nn.{name}({{0}}); {use}", parameters, kinds=kinds)


def _optimizers():
    for name, optimizer in _subclasses(torch.optim, torch.optim.Optimizer):
        parameters = [of_python(optimizer, skip=2)]
        for result in ("net", "net.weight.grad"):
            template = _TRAINING.replace("NAME", name) + result
            template = template.replace("(2, 4))", "(2, 4).data)") if HAS_VARIABLES else template
            yield f"torch.optim.{name}", [Form(template, parameters, values.OPTIMIZERS, ["lr"], ["floats"])]
    for name, scheduler in _public(torch.optim.lr_scheduler, lambda value: hasattr(value, "step")):
        for body in _EPOCHS if name != "Optimizer" else ():
            template = _SCHEDULING.replace("NAME", name).replace("BODY", "\n    ".join(body))
            form = Form(template, [of_python(scheduler, skip=2)], values.OPTIMIZERS, ["total_steps"], ["floats"])
            yield f"torch.optim.lr_scheduler.{name}", [form]


def _distributions():
    module, table = torch.distributions, values.DISTRIBUTIONS
    for name, distribution in _subclasses(module, module.Distribution):
        parameters = [[one for one in of_python(distribution, skip=1) if one.name != "validate_args"]]
        for use in _USES_OF_DISTRIBUTION:
            template = f"d = distributions.NAME({{0}}); {use}".replace("NAME", name)
            yield f"torch.distributions.{name}", _forms(template, parameters, table, ["floats"])
    for name, transform in _subclasses(module, getattr(module, "Transform", ())):
        for use in ("t(x), t.inv(t(x))", "t.log_abs_det_jacobian(x, t(x))"):
            template = f"t = distributions.{name}({{0}}); x = units({{s}}); {use}"
            yield f"torch.distributions.{name}", _forms(template, [of_python(transform, skip=1)], table, ["floats"])


def _vision():
    transforms, options = torchvision.transforms, {"table": values.VISION, "kinds": ["floats"]}
    yield from _functions(transforms.functional, "torchvision.transforms.functional", "T.functional", **options)
    for name, transform in _public(transforms, inspect.isclass):
        made = [one for one in of_python(transform, skip=1) if one.name != "args"]
        made = made or ([Parameter("size")] if name in ("Scale", "RandomSizedCrop") else [])
        template = f"t = T.{name}({{0}}); x = {{1}}; [t(x) for _ in range(3)]"
        yield f"torchvision.transforms.{name}", _forms(template, [made, [Parameter("img")]], **options)
    grid = of_python(torchvision.utils.make_grid, skip=1)
    template = "torchvision.utils.make_grid(floats(3, 3, 4, 4), {0})"
    yield "torchvision.utils.make_grid", _forms(template, [grid], **options)
    names = sorted(
        (name for name, _ in _public(torchvision.models, inspect.isfunction)), key=lambda name: (len(name), name)
    )
    # Models that differ only in depth or width share their code, and take seconds each to build.
    for name in {re.sub(r"\d+(_\d+)?", "", name): name for name in reversed(names)}.values():
        # A model's last weights are drawn after all the others, so they and the generator vouch for the rest.
        ends = "state = list(m.state_dict().items()); len(state), dict(state[:6] + state[-6:])"
        yield f"torchvision.models.{name}", [f"m = torchvision.models.{name}(); {ends}"]
