"""torchvision's data sets."""

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod

RECORDS = (
    Break(
        id="torchvision-processed-mnist",
        kind=Kind.LOUD,
        library="torch",
        since="2.16",
        summary="`MNIST` and its kin cannot read the `processed` folder that an old torchvision left",
        explanation="torchvision still prefers those files to the raw ones, but torch refuses their format. The shim "
        "reads them as plain data.",
        before='datasets.MNIST("data")',
        after='datasets.MNIST("data")  # with data/MNIST/processed moved away',
        rules=(
            PatchedMethod(
                "torchvision.datasets.MNIST._load_legacy_data", ":load_processed_digits", when=_conditions.only_in_a_run
            ),
        ),
        errors=(r"Cannot use ``weights_only=True`` with a checkpoint that is not in the zipfile format",),
        signs=("MNIST", "EMNIST", "FashionMNIST", "KMNIST", "QMNIST"),
    ),
)
