"""Loading a checkpoint that a run of this user saved."""

from typing import TYPE_CHECKING

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Wrapped
from torchcompat.catalog.torch.serialization import loads_a_whole_model

if TYPE_CHECKING:
    from torchcompat.source.site import Site


def reloads(site: "Site") -> bool:
    return bool(loads_a_whole_model(site)) and site.file_uses("torch.save")


def is_reloaded(site: "Site") -> bool:
    """Whether this `torch.save` is of more than a state, in a file that also loads a whole model."""
    loads = (load for load in site.calls_of("load") if load.name == "torch.load")
    is_state = getattr(getattr(site.argument("obj", 0), "func", None), "attr", "") == "state_dict"
    return site.call is not None and not is_state and any(map(loads_a_whole_model, loads))


RECORDS = (
    Break(
        id="own-checkpoints",
        kind=Kind.LOUD,
        since="2.6",
        summary="`torch.load` refuses the objects that a run of yours saved",
        explanation="Training often ends by loading its best model, and a later run resumes. The shim trusts the "
        "bytes that this user's runs wrote with `torch.save`, whatever they hold and wherever they have been copied.",
        before="torch.save(model, path)\nmodel = torch.load(path)",
        after="torch.save(model.state_dict(), path)\nmodel.load_state_dict(torch.load(path))",
        rules=(Wrapped("torch.save", ":save", when=is_reloaded), Wrapped("torch.load", ":load", when=reloads)),
        errors=(r"holds more than plain data",),
        depth=35,
        fallback_for="torch-load",
    ),
)
