"""`yaml.load` and `load_all` with no loader, which used to read any Python object."""

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Wrapped

RECORDS = (
    Break(
        id="yaml-load",
        kind=Kind.LOUD,
        since="5.2",
        summary="`yaml.load` refuses Python objects, and from 6.0 needs a `Loader`",
        explanation="The default loader built any Python object that a file described, and was withdrawn. The shim "
        "reads plain data, with tuples, namespaces and numpy values, and leaves the rest to --trust-pickles.",
        before="config = yaml.load(file)",
        after="config = yaml.load(file, Loader=yaml.FullLoader)",
        rules=(
            Wrapped("yaml.load", ":load", when=_conditions.lacking("Loader", 1)),
            Wrapped("yaml.load_all", ":load", when=_conditions.lacking("Loader", 1)),
        ),
        errors=(
            r"load(_all)?\(\) missing 1 required positional argument: 'Loader'",
            r"could not determine a constructor for the tag 'tag:yaml\.org,2002:python/",
        ),
        depth=40,
        can_refuse=True,
    ),
)
