"""One row for each library that the catalog knows. Nothing else lists libraries."""

import functools
from typing import Dict, Mapping, NamedTuple, Optional, Tuple


class Library(NamedTuple):
    name: str  # the distribution, or "Python"
    module: str  # what is imported
    catalog: str  # its file or folder in `catalog/` and `legacy/`
    # For each release that a silent record or the dating of a project needs, the first torch of its time, in order.
    torch_of: Mapping[str, str] = {}
    dates_projects: bool = False  # whether a pin shows a project's age; bots raise the pins of some libraries
    makes_data: bool = True  # whether a change first shows in the batches, and not in the model
    aliases: Mapping[str, str] = {}  # what `from common import *` is taken to bring
    reexports: str = ""  # a pattern for a name's inner module, whose one matching group is the package that exports it
    spelling: str = ""  # a pattern for its name in requirements and prose, if people write it in other ways
    variants: Tuple[str, ...] = ()  # other distributions of the same module

    def torch_at(self, version: str) -> str:
        """The first torch of the time of this library's `version`."""
        if self.name == "torch":
            return version
        reached = [torch for first, torch in self.torch_of.items() if _numbers(first) <= _numbers(version)]
        return reached[-1] if reached else "0"

    def torch_by(self, version: str) -> Optional[str]:
        """The first torch by whose time this library's `version` is known to have been out."""
        if self.name == "torch":
            return version
        return next((torch for first, torch in self.torch_of.items() if _numbers(first) >= _numbers(version)), None)


@functools.lru_cache(maxsize=None)
def _numbers(version: str) -> Tuple[int, ...]:
    return tuple(int(part) for part in f"{version}.0.0".split(".")[:3])


_ROWS = (
    Library(
        "torch",
        "torch",
        "torch",
        makes_data=False,
        aliases={
            "torch": "torch",
            "nn": "torch.nn",
            "F": "torch.nn.functional",
            "optim": "torch.optim",
            "lr_scheduler": "torch.optim.lr_scheduler",
            "Variable": "torch.autograd.Variable",
            "DataLoader": "torch.utils.data.DataLoader",
        },
        reexports=(
            r"(torch\.nn)\.modules(?:\.[a-z_]+)?(?=\.[A-Z])"
            r"|(torch\.(?:optim|autograd|utils\.data))\.(?!lr_scheduler)[a-z]+(?=\.[A-Z][a-z]|\.[A-Z]{3}\w*$|\.SGD)"
            r"|(torch)\.(?:functional|serialization)(?=\.)"
        ),
        spelling=r"(?:py-?)?torch(?:-cpu|-gpu)?",
    ),
    Library(
        "torchvision",
        "torchvision",
        "torchvision",
        {
            "0.2": "0.3",
            "0.2.1": "0.4",
            "0.2.2": "1.0.1",
            "0.3": "1.1",
            "0.4": "1.2",
            "0.5": "1.4",
            "0.6": "1.5",
            "0.7": "1.6",
            "0.8": "1.7",
            "0.9": "1.8",
            "0.10": "1.9",
            "0.11": "1.10",
            "0.12": "1.11",
            "0.13": "1.12",
            "0.14": "1.13",
            "0.15": "2.0",
            "0.16": "2.1",
            "0.17": "2.2",
        },
        dates_projects=True,
        aliases={"torchvision": "torchvision", "transforms": "torchvision.transforms"},
        reexports=r"(torchvision\.transforms)\.transforms(?=\.)",
    ),
    Library(
        "numpy",
        "numpy",
        "numpy",
        {
            "1.17": "1.2",
            "1.18": "1.3",
            "1.19": "1.5",
            "1.20": "1.7",
            "1.22": "1.10",
            "1.23": "1.12",
            "1.24": "1.13",
            "1.25": "2.1",
            "2.0": "2.3",
            "2.2": "2.6",
            "2.4": "2.10",
            "2.5": "2.13",
        },
        dates_projects=True,
        aliases={"np": "numpy"},
    ),
    Library(
        "scipy",
        "scipy",
        "scipy",
        {
            "1.3": "1.2",
            "1.6": "1.8",
            "1.8": "1.11",
            "1.10": "2.0",
            "1.11": "2.1",
            "1.12": "2.2",
            "1.13": "2.3",
            "1.14": "2.4",
            "1.18": "2.13",
        },
    ),
    Library(
        "scikit-image",
        "skimage",
        "skimage",
        {
            "0.15": "1.3",
            "0.16": "1.4",
            "0.17": "1.5",
            "0.18": "1.8",
            "0.19": "1.11",
            "0.20": "2.0",
            "0.21": "2.1",
            "0.22": "2.1",
            "0.26": "2.10",
        },
    ),
    Library(
        "Pillow",
        "PIL",
        "pillow",
        {
            "7.0": "1.4",
            "8.0": "1.8",
            "9.0": "1.11",
            "9.2": "1.12",
            "9.3": "1.13",
            "9.5": "2.0",
            "10.0": "2.1",
            "10.3": "2.3",
            "13.0": "2.15",
        },
        aliases={"Image": "PIL.Image"},
    ),
    Library("imageio", "imageio", "imageio", {"2.28": "2.1"}, reexports=r"(imageio)\.v2(?=\.)"),
    Library("PyYAML", "yaml", "yaml"),
    Library("h5py", "h5py", "h5py", {"3.0": "1.8"}),
    Library(
        "matplotlib",
        "matplotlib",
        "matplotlib",
        {"3.2": "1.5", "3.6": "1.13", "3.8": "2.1", "3.9": "2.4", "3.10": "2.6", "3.11": "2.13"},
        aliases={"plt": "matplotlib.pyplot"},
    ),
    Library("pandas", "pandas", "pandas", {"1.0": "1.5", "2.0": "2.1", "3.0": "2.11"}, aliases={"pd": "pandas"}),
    Library(
        "scikit-learn",
        "sklearn",
        "sklearn",
        {
            "0.21": "1.2",
            "0.22": "1.4",
            "0.24": "1.8",
            "1.2": "2.0",
            "1.3": "2.1",
            "1.4": "2.2",
            "1.6": "2.6",
            "1.8": "2.10",
            "1.10": "2.16",
        },
        reexports=r"(sklearn\.metrics)\.cluster(?=\.)",
        spelling=r"(?:scikit[-_]learn|sklearn)",
    ),
    Library(
        "networkx",
        "networkx",
        "networkx",
        {"2.4": "1.4", "2.6": "1.10", "2.7": "1.11", "3.0": "2.0", "3.6": "2.10"},
        aliases={"nx": "networkx"},
        reexports=r"(networkx)\.(?:readwrite\.json_graph|linalg|convert_matrix)(?=\.)",
    ),
    Library(
        "librosa",
        "librosa",
        "librosa",
        {"0.7": "1.2", "0.8": "1.6", "0.9": "1.11", "0.10": "2.0"},
        reexports=r"(librosa)\.core(?=\.)",
    ),
    Library(
        "opencv-python",
        "cv2",
        "opencv",
        {
            "4.0": "1.1",
            "4.2": "1.4",
            "4.3": "1.6",
            "4.5.1": "1.8",
            "4.5.2": "1.9",
            "4.5.4": "1.10",
            "4.9": "2.2",
            "4.13": "2.10",
            "5.0": "2.13",
        },
        spelling=r"opencv(?:[-_]contrib)?(?:[-_]python)?(?:[-_]headless)?",
        variants=("opencv-python-headless", "opencv-contrib-python", "opencv-contrib-python-headless"),
    ),
    Library("gym", "gym", "gym", {"0.22": "1.11"}),
    Library("torchtext", "torchtext", "torchtext"),
    Library("IPython", "IPython", "ipython"),
    Library("Cython", "Cython", "cython", {"3.0": "2.1"}),
    Library("setuptools", "setuptools", "setuptools"),
    Library(
        "Python",
        "sys",
        "python",
        {"3.8": "1.4", "3.9": "1.7", "3.10": "1.11", "3.11": "2.0", "3.12": "2.2", "3.13": "2.6", "3.14": "2.9"},
        dates_projects=True,
        spelling=r"(?:requires-)?python(?:_requires)?",
    ),
)

LIBRARIES: Dict[str, Library] = {row.name: row for row in _ROWS}
