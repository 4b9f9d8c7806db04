"""setuptools."""

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Pattern

RECORDS = (
    Break(
        id="pkg-resources",
        kind=Kind.EXPLAINED,
        since="82.0",
        summary="`pkg_resources` is gone",
        explanation=(
            "It was part of setuptools, which every environment used to have. `importlib.metadata`, "
            "`importlib.resources` and `packaging` do its jobs."
        ),
        before='import pkg_resources\nversion = pkg_resources.get_distribution("torch").version',
        after='import importlib.metadata\nversion = importlib.metadata.version("torch")',
        rules=(Pattern("pkg_resources"),),
        errors=(r"No module named 'pkg_resources'",),
        pins=("setuptools<82",),
    ),
)
