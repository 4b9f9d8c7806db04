"""Arguments that Python's `random` no longer takes."""

import ast
from typing import TYPE_CHECKING, Tuple

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, RewrittenMethod, Rule, When, Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site


def takes_a_set(site: "Site") -> bool:
    argument = site.inference.definition(site.argument("population", 0))
    is_view = site.value("population", 0).made_by in ("builtins.set", ".keys", ".items")
    return is_view or isinstance(argument, (ast.Set, ast.SetComp))


def _of_random(name: str, wrapper: str, when: When) -> Tuple[Rule, ...]:
    return Wrapped(f"random.{name}", f":{wrapper}", when=when), RewrittenMethod(f"random.Random.{name}", f":{wrapper}")


RECORDS = (
    Break(
        id="random-seed",
        kind=Kind.LOUD,
        since="3.11",
        summary="`random.seed` refuses tensors, numpy integers and tuples",
        explanation="It seeded with the hash of anything that it did not know. A tensor's hash is its address, so that "
        "stream never repeated; the shim uses the tensor's value.",
        before="random.seed(base_seed + worker)",
        after="random.seed(int(base_seed + worker))",
        rules=(
            *_of_random(
                "seed", "seed", lambda site: site.value("a", 0).tensor or isinstance(site.constant("a", 0), tuple)
            ),
            PatchedMethod("random.Random.__init__", ":seed"),
        ),
        errors=(r"The only supported seed types are",),
    ),
    Break(
        id="random-seed-tuple",
        kind=Kind.SILENT,
        since="3.8",
        summary="a tuple seeds `random` with another number",
        explanation="The seed is the tuple's hash, which changed. Print `hash(seed) % 2**64` on Python 3.7 to get the "
        "old one as a number.",
        before="random.seed((1, 2))",
        after="random.seed(3713081631934410656)",
        rules=(
            *_of_random("seed", "seed_by_old_hash", lambda site: isinstance(site.argument("a", 0), ast.Tuple)),
            PatchedMethod("random.Random.__init__", ":seed_by_old_hash"),
        ),
        depth=-5,
    ),
    Break(
        id="random-sample-set",
        kind=Kind.LOUD,
        since="3.11",
        summary="`random.sample` refuses sets and a dictionary's keys",
        explanation="It made a tuple of them. Sorting them, as the error suggests, gives another sample.",
        before="classes = random.sample(images.keys(), 5)",
        after="classes = random.sample(tuple(images.keys()), 5)",
        rules=_of_random("sample", "sample", takes_a_set),
        errors=(r"Population must be a sequence",),
    ),
    Break(
        id="random-shuffle-function",
        kind=Kind.LOUD,
        since="3.11",
        summary="`random.shuffle` no longer takes a function to draw from",
        explanation="It was a way to shuffle two lists alike. A seeded `Random` does that too, in another order.",
        before="random.shuffle(names, lambda: 0.5)",
        after="for last in range(len(names) - 1, 0, -1):\n"
        "    chosen = int(0.5 * (last + 1))\n"
        "    names[last], names[chosen] = names[chosen], names[last]",
        rules=_of_random("shuffle", "shuffle", lambda site: site.argument("random", 1)),
        errors=(r"shuffle\(\) (takes 2 positional arguments but 3|got an unexpected keyword argument 'random')",),
    ),
    Break(
        id="random-float-bounds",
        kind=Kind.LOUD,
        since="3.12",
        summary="`random.randint` and `randrange` refuse floats",
        explanation="They took any number that was whole, such as `1e6` or half of an even width.",
        before="left = random.randint(0, width / 2)",
        after="left = random.randint(0, int(width / 2))",
        rules=(
            *_of_random("randint", "with_whole_floats", _conditions.takes_a_float),
            *_of_random("randrange", "with_whole_floats", _conditions.takes_a_float),
        ),
        errors=(r"'(numpy\.)?float\d*' object cannot be interpreted as an integer",),
        signs=("randint", "randrange"),
    ),
)
