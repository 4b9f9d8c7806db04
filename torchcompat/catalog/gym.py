"""gym. Its changes are internal, so the only fix is an older release."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog._conditions import MAYBE
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Pattern

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_REPLACED = ("pendulum-v0", "frozenlake-v0", "frozenlake8x8-v0")
_LATER = (
    "pendulum-v1",
    "frozenlake-v1",
    "frozenlake8x8-v1",
    "ale/",
    "cheetah-v4",
    "hopper-v4",
    "walker2d-v4",
    "ant-v4",
)


def _is_called_on_env(site: "Site") -> bool:
    """By its name, or because the file gave that name what gym made."""
    receiver = getattr(site.node, "value", None)
    assignments = (each for each in site.scopes.nodes(ast.Assign) if _makes_an_environment(site, each.value))
    names = [_last_name(target) for each in assignments for target in each.targets]
    return site.call is not None and (site.mentions(receiver, "env") or _last_name(receiver) in filter(None, names))


def _makes_an_environment(site: "Site", value: ast.AST) -> bool:
    return site.mentions(value, "gym", whole=True) and site.mentions(value, "make", whole=True)


def _last_name(node: object) -> str:
    return str(getattr(node, "id", getattr(node, "attr", "")))


def _imports_gym(site: "Site") -> object:
    return site.file_imports("gym") or (not site.file_imports("gymnasium") and MAYBE)


def _unpacks_four_from_step(site: "Site") -> object:
    targets = getattr(site.scopes.parents.get(site.call or site.node), "targets", [])
    is_old = any(len(getattr(target, "elts", ())) == 4 for target in targets)
    # Wrappers for many environments at once, and home-made ones, return four values to this day.
    assignments = (each for each in site.scopes.nodes(ast.Assign) if len(getattr(each.targets[0], "elts", ())) == 5)
    is_new = any(site.mentions(each.value, "step", whole=True) for each in assignments)
    return is_old and not is_new and _is_called_on_env(site) and _imports_gym(site)


def _seeds_an_environment(site: "Site") -> object:
    receiver = getattr(site.node, "value", None)
    return _is_called_on_env(site) and not site.mentions(receiver, "space", "random") and _imports_gym(site)


def _makes_an_old_environment(site: "Site") -> bool:
    tree = site.scopes.tree
    is_old = any(map(_unpacks_four_from_step, site.calls_of("step"))) or any(
        map(_seeds_an_environment, site.calls_of("seed"))
    )
    return site.mentions(tree, *_REPLACED) or (is_old and not site.mentions(tree, *_LATER))


RECORDS = (
    Break(
        id="gym-api",
        kind=Kind.EXPLAINED,
        since="0.26",
        summary="an environment has no `seed`, its `reset` returns a pair, and its `step` five values",
        explanation=(
            "The seed now goes to `reset`, which also returns a dictionary. `done` is now two values. "
            "gym 0.24 and 0.25 still have the old form, but do not work with numpy 2."
        ),
        before="env.seed(1)\nstate = env.reset()\nstate, reward, done, info = env.step(action)",
        after=(
            "state, info = env.reset(seed=1)\nstate, reward, terminated, truncated, info = env.step(action)\n"
            "done = terminated or truncated"
        ),
        rules=(Pattern(".step", when=_unpacks_four_from_step), Pattern(".seed", when=_seeds_an_environment)),
        errors=(r"'\w*Env\w*' object has no attribute 'seed'", r"too many values to unpack \(expected 4"),
        signs=("gym",),
        pins=("gym<0.24", "pygame"),
    ),
    Break(
        id="gym-environments",
        kind=Kind.EXPLAINED,
        since="0.22",
        summary="a seed gives other episodes, and environments such as Pendulum-v0 are gone",
        explanation=(
            "gym now seeds another generator, and its classic environments give their states in single precision. "
            "Of the releases with the old episodes, 0.17.3 is the last that installs today."
        ),
        before='env = gym.make("Pendulum-v0")\nenv.seed(1)',
        after='env = gym.make("Pendulum-v1")\nenv.reset(seed=1)  # other episodes',
        rules=(Pattern("gym.make", when=_makes_an_old_environment),),
        errors=(r"Environment version `?v\d+`? for `\w+` is deprecated", r"'\w*Env\w*' object has no attribute 'seed'"),
        pins=("gym<0.18",),
    ),
)
