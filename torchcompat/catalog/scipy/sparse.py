"""Where scipy's sparse matrices keep their entries."""

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Pattern, Setting

RECORDS = (
    Break(
        id="scipy-dok-entries",
        kind=Kind.SILENT,
        since="1.12",
        summary="`dict.update(matrix, entries)` leaves a `dok_matrix` empty",
        explanation="The matrix was itself the dict of its entries, and now keeps them in another. Recommenders fill "
        "their adjacency matrix in this way, or with `_update`, which is gone.",
        before="dict.update(matrix, {(0, 1): 1.0})",
        after="matrix = scipy.sparse.dok_matrix((2, 2))\nfor place, value in {(0, 1): 1.0}.items():\n"
        "    matrix[place] = value",
        rules=(
            Setting("scipy.sparse", ":watch_own_dict"),
            Pattern("scipy.sparse.dok_matrix", when=lambda site: site.file_has("update", "_update")),
        ),
        errors=(r"'dok_matrix' object has no attribute '_update'",),
    ),
)
