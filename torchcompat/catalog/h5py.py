"""Changes in h5py."""

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import MissingAttribute

RECORDS = (
    Break(
        id="h5py-value",
        kind=Kind.LOUD,
        library="h5py",
        since="3.0",
        summary="an HDF5 data set has no `value`",
        explanation="It read the whole data set, as an empty index does.",
        before='patches = store["low"].value',
        after='patches = store["low"][()]',
        rules=(MissingAttribute("h5py.Dataset.value", ":value", when=lambda site: site.file_imports("h5py")),),
        errors=(r"'Dataset' object has no attribute 'value'",),
    ),
)
