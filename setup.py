import re
from pathlib import Path

from setuptools import find_packages, setup

HERE = Path(__file__).parent
(VERSION,) = re.findall(r'^__version__ = "(.+)"$', (HERE / "torchcompat/__init__.py").read_text("utf-8"), re.MULTILINE)

setup(
    name="torchcompat-legacy",
    version=VERSION,
    description="Run old PyTorch code on any torch from 1.0 on, and get the numbers it gave then",
    long_description=(HERE / "README.md").read_text("utf-8"),
    long_description_content_type="text/markdown",
    license="MIT",
    license_files=["LICENSE"],
    packages=find_packages(include=["torchcompat", "torchcompat.*"]),
    package_data={"torchcompat": ["py.typed", "legacy/torch/include/*/*.h", "legacy/torch/include/*/*/*.h"]},
    python_requires=">=3.7",
    # Pre-releases count, so that pip leaves a source build such as 1.0.0a0+5860fa5 in place.
    install_requires=[
        "torch>=1.0.0.dev0",
        "packaging",
        "importlib-metadata",
        "PyYAML",
        "fissix",
        'tomli; python_version < "3.11"',
    ],
    extras_require={
        "notebooks": ["ipykernel>=6", "jupyter-client>=7", "nbclient>=0.6"],
        "verify": ["uv>=0.8.4", 'py-rattler>=0.30; python_version >= "3.10"', "numpy", "Pillow"],
    },
    entry_points={"console_scripts": ["torchcompat = torchcompat.cli:main"]},
    classifiers=[
        "Programming Language :: Python :: 3",
        "Topic :: Scientific/Engineering :: Artificial Intelligence",
        "Typing :: Typed",
    ],
)
