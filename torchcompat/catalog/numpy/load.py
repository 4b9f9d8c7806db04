"""`numpy.load` of object arrays and pickles, which it read without being asked up to 1.16.2."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site


def loads_objects(site: "Site") -> object:
    """Whether an `np.load` is of a dictionary, a Python 2 file, or what this file saves as an object array."""
    is_of_objects = site.chained in ("item", "tolist") or site.passes("encoding")
    file = site.argument("file", 0)
    ragged = [ast.dump(save.operand_nodes[0]) for save in site.calls_of("save") if _conditions.saves_ragged(save)]
    return site.lacks("allow_pickle", 2) and (
        is_of_objects or (file is not None and ast.dump(file) in ragged) or _conditions.MAYBE
    )


RECORDS = (
    Break(
        id="numpy-load",
        kind=Kind.LOUD,
        since="1.16.3",
        summary="`numpy.load` refuses object arrays and pickles",
        explanation="`allow_pickle` became False by default, which stops saved dictionaries, ragged arrays and pickled "
        "caches. The shim reads plain data through an allow-list, and leaves the rest to --trust-pickles.",
        before="images = np.load(path)",
        after="images = np.load(path, allow_pickle=True)  # only for a file that you trust",
        rules=(Wrapped("numpy.load", ":load", when=loads_objects),),
        errors=(r"when allow_pickle=False", r"This file contains pickled \(object\) data"),
        depth=40,
        can_refuse=True,
    ),
)
