"""Changes in h5py."""

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import MissingAttribute, PatchedMethod

RECORDS = (
    Break(
        id="h5py-value",
        kind=Kind.LOUD,
        since="3.0",
        summary="an HDF5 data set has no `value`",
        explanation="It read the whole data set, as an empty index does.",
        before='patches = store["low"].value',
        after='patches = store["low"][()]',
        rules=(MissingAttribute("h5py.Dataset.value", ":value", when=lambda site: site.file_imports("h5py")),),
        errors=(r"'Dataset' object has no attribute 'value'",),
    ),
    Break(
        id="h5py-file-mode",
        kind=Kind.SILENT,
        since="3.0",
        summary="`h5py.File` with no mode only reads",
        explanation="It opened the file for writing where it could, and made one that did not exist.",
        before="store = h5py.File(path)",
        after='store = h5py.File(path, "a")',
        rules=(PatchedMethod("h5py.File.__init__", ":open_file", when=_conditions.only_in_a_run),),
        errors=(r"no write intent on file", r"File\(\S+\)[\s\S]{0,1500}Unable to (synchronously )?open file"),
        warnings=(r"The default file mode will change to 'r'",),
    ),
    Break(
        id="h5py-text",
        kind=Kind.SILENT,
        since="3.0",
        summary="a data set of text gives bytes",
        explanation="Text of variable length came back as `str`. Bytes equal no string, so a lookup by name finds "
        "nothing.",
        before='name = store["names"][i]',
        after='name = store["names"].asstr()[i]',
        rules=(
            PatchedMethod("h5py.Dataset.__getitem__", ":item", direct=True, when=_conditions.only_in_a_run),
            PatchedMethod("h5py.Dataset.__iter__", ":items", direct=True, when=_conditions.only_in_a_run),
        ),
    ),
)
