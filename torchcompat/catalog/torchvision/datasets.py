"""torchvision's data sets."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import MissingAttribute, PatchedMethod, Pattern

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_DATASETS = "torchvision.datasets"
_OLD_NAMES = ("train_data", "train_labels", "test_data", "test_labels")
_CIFAR = ("CIFAR10", "CIFAR100")
_MNIST = ("MNIST", "EMNIST", "FashionMNIST", "KMNIST", "QMNIST")


def reads_cifars_own(site: "Site") -> bool:
    """Whether an old name is read that the file itself never sets from anything else."""
    sets = [site.at(node) for node in site.names.spelled(site.spelling) if _is_assigned(node)]
    is_own = any(not site.mentions(getattr(each.parent, "value", None), site.spelling, whole=True) for each in sets)
    return site.file_has(*_CIFAR) and not is_own


def sets_an_old_name(site: "Site") -> bool:
    """For a data set's class. A subclass that serves its own items does not depend on the names."""
    user = site.parent
    if isinstance(user, ast.ClassDef) and _defines(user, "__getitem__") and site.spelling in _CIFAR:
        return False
    return any(_is_assigned(node) for name in _OLD_NAMES for node in site.names.spelled(name))


def overrides_find_classes(site: "Site") -> bool:
    return isinstance(site.parent, ast.ClassDef) and _defines(site.parent, "_find_classes")


def _is_assigned(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)


def _defines(cls: ast.ClassDef, method: str) -> bool:
    return any(getattr(statement, "name", "") == method for statement in cls.body)


RECORDS = (
    Break(
        id="torchvision-train-data",
        kind=Kind.LOUD,
        since="0.2.2",
        summary="CIFAR has no `train_data` or `train_labels`, and MNIST's cannot be set",
        explanation="They became `data` and `targets`, as did `test_data` and `test_labels`. Once the project has "
        "read one of CIFAR's by its old name, setting one changes what that data set serves.",
        before="dataset.train_data = dataset.train_data[:1000]",
        after="dataset.data = dataset.data[:1000]",
        rules=(
            *(
                MissingAttribute(f"{_DATASETS}.CIFAR10.{name}", f":{name}", when=reads_cifars_own)
                for name in _OLD_NAMES
            ),
            *(
                PatchedMethod(f"{_DATASETS}.{name}.__setattr__", use, direct=True, when=_conditions.only_in_a_run)
                for name, use in (("CIFAR10", ":set_once_read"), ("MNIST", ":set_digits"))
            ),
            *(Pattern(f"{_DATASETS}.{name}", when=sets_an_old_name) for name in _MNIST),
        ),
        errors=(
            r"object has no attribute '(train|test)_(data|labels)'",
            r"property '(train|test)_(data|labels)' of '\w+' object has no setter",
            r"(train|test)_(data|labels) =[\s\S]{0,300}can't set attribute",
            r"\.(train|test)_(data|labels)\b.*\n.*in __getattr__\n\s*raise AttributeError\n",  # torch 1.9 and 1.10
        ),
        signs=(*_CIFAR, *_MNIST),
    ),
    Break(
        id="torchvision-assigned-labels",
        kind=Kind.SILENT,
        since="0.2.2",
        summary="CIFAR ignores what is assigned to `train_data` or `train_labels`",
        explanation="It serves `data` and `targets`. Code that puts noisy labels or a subset in their place now trains "
        "on the whole, clean set.",
        before="dataset.train_labels = noisy_labels",
        after="dataset.targets = noisy_labels",
        rules=(
            PatchedMethod(f"{_DATASETS}.CIFAR10.__setattr__", ":set_pictures", direct=True),
            *(Pattern(f"{_DATASETS}.{name}", when=sets_an_old_name) for name in _CIFAR),
        ),
        depth=1,
    ),
    Break(
        id="torchvision-empty-class",
        kind=Kind.LOUD,
        since="0.10",
        summary="`ImageFolder` refuses a folder that has no images",
        explanation="Such a folder, `.ipynb_checkpoints` for one, was a class with no samples. It still takes a "
        "number, so deleting it changes the labels of the others.",
        before="ImageFolder(root)",
        after="ImageFolder(root, allow_empty=True)",
        rules=(PatchedMethod(f"{_DATASETS}.folder.make_dataset", ":make_dataset", when=_conditions.only_in_a_run),),
        errors=(r"Found no valid file for the classes",),
    ),
    Break(
        id="torchvision-find-classes",
        kind=Kind.SILENT,
        since="0.10",
        summary="`ImageFolder` no longer calls a subclass's `_find_classes`",
        explanation="It lost its underscore, so a subclass that chose or renumbered the classes now gets them all.",
        before="def _find_classes(self, folder): ...",
        after="def find_classes(self, folder): ...",
        rules=(
            PatchedMethod(f"{_DATASETS}.DatasetFolder.find_classes", ":find_classes", when=overrides_find_classes),
            Pattern(f"{_DATASETS}.ImageFolder", when=overrides_find_classes),
            MissingAttribute(f"{_DATASETS}.DatasetFolder._find_classes", ":list_classes"),
        ),
        errors=(r"object has no attribute '_find_classes'",),
    ),
    Break(
        id="torchvision-processed-mnist",
        kind=Kind.LOUD,
        library="torch",
        since="2.16",
        summary="`MNIST` and the like cannot read the `processed` folder that an old torchvision left",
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
        signs=_MNIST,
    ),
)
