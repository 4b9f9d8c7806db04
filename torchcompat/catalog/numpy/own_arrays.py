"""Loading arrays of objects that a run of this user saved."""

from typing import TYPE_CHECKING

from torchcompat.catalog._shorthand import wrapped
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Wrapped

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_SAVES = ("save", "savez", "savez_compressed")


def saves_an_instance(site: "Site") -> bool:
    """Whether what is saved names a class of the file's own, and the file loads arrays too."""
    classes = [getattr(statement, "name", "") for statement in site.scopes.tree.body if hasattr(statement, "bases")]
    return site.file_uses("numpy.load") and site.mentions(site.call, *map(str.lower, classes), whole=True)


def loads_an_instance(site: "Site") -> bool:
    saves = (save for name in _SAVES for save in site.calls_of(name) if save.name.startswith("numpy."))
    return site.lacks("allow_pickle", 2) and any(map(saves_an_instance, saves))


RECORDS = (
    Break(
        id="own-arrays",
        kind=Kind.LOUD,
        since="1.16.3",
        summary="`numpy.load` refuses the objects that a run of yours saved",
        explanation="Some objects cannot be loaded without running code. The shim trusts the bytes that this user's "
        "runs wrote with `numpy.save` or `savez`.",
        before="np.save(path, [Sample()])\nsamples = np.load(path)",
        after="np.save(path, [Sample()])\nsamples = np.load(path, allow_pickle=True)",
        rules=(
            Wrapped("numpy.save", ":save", when=saves_an_instance),
            *wrapped("numpy", "savez savez_compressed", ":save_archive", when=saves_an_instance),
            Wrapped("numpy.load", ":load", when=loads_an_instance),
        ),
        errors=(r"\.np[yz] holds more than plain data",),
        depth=35,
        fallback_for="numpy-load",
    ),
)
