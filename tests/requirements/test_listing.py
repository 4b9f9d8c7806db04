import json
import sys

import pytest

from torchcompat.cli import main
from torchcompat.requirements.needs import needs

NEEDS = "requirements.txt"
OLD_GYM = "import gym\nenv = gym.make({!r})\nstate, reward, done, info = env.step(0)"
WARP = "import cv2\ncv2.warpAffine(image, matrix, size)"
HEADLESS = "opencv-python-headless"


def notebook(*cells):
    return json.dumps({"nbformat": 4, "cells": [{"cell_type": "code", "source": cell} for cell in cells]})


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ("import sklearn.metrics, yaml\nfrom PIL import Image", ["Pillow", "PyYAML", "scikit-learn"]),
        ("import os, imp, winreg, __future__, torchcompat.old\nfrom . import six", []),
        ("import cv2 as cv", [HEADLESS]),
        ("import torch\nfrom torch.utils import tensorboard", ["tensorboard", "torch", "numpy"]),
        ("def f():\n    import tqdm\nimportlib.import_module('scipy.io')", ["scipy", "tqdm"]),
        ("if TYPE_CHECKING:\n    import pandas\nelse:\n    import six", ["six"]),
        ("try:\n    import six\nexcept ImportError:\n    raise SystemExit('install six')", ["six"]),
        ("try:\n    import six\nexcept ImportError:\n    pass\nimport six", ["six"]),
        ("import six, tqdm as bar\nprint 'import pandas'", ["six", "tqdm"]),
        ("import six\nx.cuda(async=True)\nraise SystemExit", ["six"]),
    ],
)
def test_imports(listed, source, wanted):
    assert listed({"main.py": source}).wanted == wanted


@pytest.mark.parametrize(
    ("files", "wanted"),
    [
        ({"main.py": "import datasets.coco, helper", "datasets/coco.py": "", "lib/helper.py": ""}, []),
        ({"tools/go.py": "import datasets", "lib/datasets/__init__.py": ""}, []),
        ({"src/main.py": "import datasets", "src/__init__.py": "", "src/datasets.py": ""}, []),
        ({"src/look.py": "import datasets", "src/datasets.py": ""}, []),
        ({"go.py": "sys.path.append('core')\nimport datasets", "core/__init__.py": "", "core/datasets.py": ""}, []),
        ({"baselines/vae/train.py": "from baselines.vae import model", "baselines/vae/model.py": ""}, []),
        ({NEEDS: "my-net", "my_net/__init__.py": ""}, []),
        ({"main.py": "import lpips", "lpips.py": ""}, []),
        ({"main.py": "import yaml", "utils/yaml.py": "import yaml"}, ["PyYAML"]),
        ({"main.py": "import lpips", "loss/__init__.py": "", "loss/lpips.py": ""}, ["lpips"]),
        ({"main.py": "", "venv/pyvenv.cfg": "", "venv/lib/x.py": "import six"}, []),
    ],
)
def test_own_modules(listed, files, wanted):
    found = listed(files)
    assert found.wanted == wanted
    assert "not known" not in found.text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (NEEDS, "scipy==1.1.0  # old\nsklearn"),
        (NEEDS, "\ufeffscipy >= 1.*\r\nscikit_learn==0.19 \\\r\n  --hash=sha256:00\r\n"),
        (NEEDS, "scipy==1.1.0\r\nscikit-learn\r\n".encode("utf-16")),
        (NEEDS, "scipy\nsklearn\nargparse\ntyping==3.6\npkg-resources==0.0.0\npywin32; sys_platform == 'none'"),
        (NEEDS, "scipy; python_version ~= 'x'\nsklearn"),
        (NEEDS, "scipy=1.1.0=py36_0\nscikit-learn   0.19.1   py36_0\nmkl=2018.0=0\n_libgcc_mutex=0.1=main"),
        (NEEDS, "scipy @ file:///build/scipy/work\nsklearn\nmkl-fft @ file:///build/mkl"),
        ("env.yml", "channels:\n- six\ndependencies:\n- python=3.6\n- cuda90\n- pip:\n  - sklearn\n- scipy=1.1"),
        ("setup.py", "import setuptools\nmore = ['sklearn']\nsetup(install_requires=['scipy<1.2'] + more)\n1 / 0"),
        ("setup.cfg", "[options]\ninstall_requires =\n  scipy==1.1\n  sklearn\n[x]\nbroken"),
        (
            "pyproject.toml",
            '[project]\ndependencies = [\n "scipy>=1", # why\n "sklearn",\n]\n[x]\ndependencies = ["six"]',
        ),
        ("pyproject.toml", '[tool.poetry.dependencies]\npython = "^3.6"\nscipy = "^1.1"\nsklearn = "*"'),
        ("pyproject.toml", '[project]\n  dependencies = ["scipy", "sklearn"]'),
        ("pyproject.toml", 'project.dependencies = ["scipy", "sklearn"]'),
        ("pyproject.toml", '[tool.poetry.dependencies]\nscipy = [{version = "~1.1"}]\nsklearn.extras = ["x"]'),
        ("env.yml", "dependencies: [python=3.6, scipy=1.1, {pip: [sklearn]}]"),
        ("env.yml", "dependencies:\r\n- scipy\r\n- pip:\r\n  - sklearn\r\n".encode("utf-16")),
        ("Pipfile", '[packages]\nscipy = "==1.1.0"\n"sklearn" = "*"\n[dev-packages]\nsix = "*"'),
        ("demo.ipynb", notebook("!pip install -q scipy==1.1.0 -f https://example.org", "%time x = 1\nimport sklearn")),
    ],
)
def test_declarations(listed, name, text):
    assert listed({name: text, "requirements-dev.txt": "six"}).wanted == ["scikit-learn", "scipy"]


@pytest.mark.parametrize(("name", "text"), [("env.yml", "dependencies: [six"), ("pyproject.toml", "[project\n")])
def test_a_file_that_cannot_be_parsed_is_named_with_the_cause(listed, name, text):
    assert "line " in listed({name: text}).comments_on(name)


def test_a_frozen_environment_gives_only_what_is_imported(listed):
    frozen = "".join(f"tool{number}==1.0\n" for number in range(20)) + "six==1.0\ntqdm==4.0"
    found = listed({NEEDS: frozen, "main.py": "import six"})
    assert found.wanted == ["six"]
    assert found.comments_on("tqdm")


@pytest.mark.parametrize(
    ("declared", "wanted"),
    [
        ("timm==0.3.2", ["timm==0.3.2"]),
        ("my_layers[fast]==1.0", ["my_layers[fast]"]),
        ("transformers==2.5.1", ["transformers"]),
        ("torch==2.6.0+cu124\nnumpy==2.1\ntransformers==4.48", ["numpy", "torch", "transformers==4.48"]),
    ],
)
def test_which_pins_stay(listed, declared, wanted):
    assert listed({NEEDS: declared, "main.py": "import my_layers"}).wanted == wanted


@pytest.mark.parametrize(
    ("files", "name", "advice"),
    [
        ({"main.py": "import mystery"}, "mystery", "main.py:1"),
        ({"main.py": "try:\n    import wandb\nexcept ImportError:\n    wandb = None"}, "wandb", "optional"),
        ({"main.py": "from apex import amp", NEEDS: "apex"}, "apex", "NVIDIA"),
        ({"main.py": "import tensorflow as tf\ntf.summary.FileWriter(path)"}, "tensorflow", "not needed"),
        (
            {"main.py": "import tensorflow.compat.v1 as tf\ntf.Summary()", NEEDS: "tensorflow"},
            "tensorflow",
            "not needed",
        ),
        ({"main.py": "import tensorflow as tf\ntf.Summary(), tf.Session()"}, "tensorflow", "TensorFlow 1"),
        ({"main.py": "import tensorboard_logger", NEEDS: "tensorboard-logger"}, "tensorboard_logger", "not needed"),
        ({NEEDS: "tensorflow-gpu==1.12.0"}, "tensorflow", "TensorFlow 1"),
        ({"main.py": "import corr", "ops/setup.py": "CUDAExtension('corr', [])"}, "corr", "run ops/setup.py"),
        ({"main.py": "import cPickle"}, "cPickle", "Python 2"),
    ],
)
def test_what_becomes_a_comment(listed, files, name, advice):
    found = listed(files)
    assert found.wanted == []
    assert advice in found.comments_on(name)


def test_no_text_of_the_project_reaches_pip(listed):
    lines = [
        "--index-url https://example.org",
        "-e .",
        "git+https://example.org/x.git#egg=x",
        "y @ https://example.org/y",
    ]
    lines += ["z-1.0-py3-none-any.whl", "./local", "-r ../outside.txt", "six --no-binary :all:", "-f a\x0cb\u2028c"]
    found = listed({NEEDS: "\n".join(lines), "a\n--pre\n.py": "import tqdm", "b.py": "import mystery"})
    assert found.wanted == ["tqdm"]
    assert all(found.comments_on(line) for line in lines[:-1])
    assert found.text.isascii()


@pytest.mark.parametrize(
    ("files", "wanted"),
    [
        ({"main.py": OLD_GYM.format("Pendulum-v0")}, ["gym<0.18"]),
        ({"main.py": OLD_GYM.format("CartPole-v0").replace("env", "world")}, ["gym<0.18"]),
        ({"main.py": "import gym\nworld = gym.make(x)\na, b, c, d = solver.step(0)"}, ["gym"]),
        ({"main.py": OLD_GYM.format("Pendulum-v1")}, ["gym<0.24", "pygame"]),
        ({"main.py": OLD_GYM.format("CartPole-v1"), NEEDS: "gym==0.25.2"}, ["gym<0.24", "pygame"]),
        ({"main.py": "import os, gym", "play.py": "a, b, c, d = env.step(0)"}, ["gym<0.24", "pygame"]),
        ({"main.py": "import gym\nenv = gym.make(x)\nenv.action_space.seed(0)\na, b, c, d, e = env.step(0)"}, ["gym"]),
        ({"main.py": "a, b, c, d = env.step(0)", NEEDS: "gym"}, ["gym"]),
        ({"main.py": WARP, NEEDS: "opencv-python==3.4.2.17"}, [f"{HEADLESS}<5"]),
        ({"main.py": WARP, NEEDS: "opencv-contrib-python>=5.0"}, ["opencv-contrib-python-headless"]),
        ({"main.py": "import cv2\ncv2.resize(image, size)  # not warpAffine"}, [HEADLESS]),
        ({"main.py": "from torchtext import data\ndata.Field()"}, ["torchtext<0.7"]),
        ({"main.py": "from torchtext.data import Field"}, ["torchtext<0.7"]),
        ({"main.py": "import pkg_resources as pkg"}, ["setuptools<82"]),
        ({"main.py": "import distutils.util"}, ["setuptools"] * (sys.version_info >= (3, 12))),
    ],
)
def test_a_release_is_bounded_only_if_the_project_uses_what_changed(listed, files, wanted):
    assert listed(files).wanted == wanted


def test_a_script_takes_its_folder_and_what_it_imports(listed):
    files = {
        "a/main.py": "import shared",
        "a/net.py": "import six",
        "shared.py": "import tqdm",
        "b/x.py": "import h5py",
    }
    assert listed(files, "a/main.py").wanted == ["six", "tqdm"]


@pytest.mark.parametrize(
    ("files", "line"),
    [
        ({"main.py": "import transformers", NEEDS: "torch==1.4\ntransformers==2.5.1"}, "transformers 2.5.1"),
        ({"main.py": "import nltk", NEEDS: "torch==1.4"}, "nltk of the project's time"),
        ({"main.py": "import fid", NEEDS: "torch==1.4\npytorch-fid==0.1"}, "pytorch-fid 0.1"),
        ({"a/__init__.py": "", "a/rouge.py": "import rouge.util", NEEDS: "torch==1.4\nrouge==0.3"}, "rouge 0.3"),
        ({"main.py": "import tqdm, scipy", NEEDS: "torch==1.4\ntqdm==4.0\nscipy==1.1"}, ""),
        ({"scripts/train.py": "import net.model", "net/model.py": ""}, "Put ./ on"),
        ({"main.py": "import light", "light/setup.py": "", "light/light/__init__.py": ""}, "Put light/ on"),
        ({"main.py": "import net", "net/__init__.py": "", "tests/train_test.py": "import net"}, ""),
    ],
)
def test_what_only_setup_can_do_is_said(listed, files, line):
    beyond = listed(files).text.partition("`torchcompat setup` does.")[2]
    assert line in beyond if line else not beyond


def test_needs_keep_the_declared_pins(listed, tmp_path):
    listed({NEEDS: "-r more.txt", "more.txt": "scikit_learn==0.20.3", "main.py": "import sklearn, mystery"})
    found = [(need.distribution, need.modules, need.pin) for need in needs(tmp_path)]
    assert found == [("", ("mystery",), ""), ("scikit-learn", ("sklearn",), "0.20.3")]


@pytest.mark.parametrize(("name", "cause"), [("absent", "no such file"), (NEEDS, "name the project's folder")])
def test_wrong_paths(tmp_path, capsys, name, cause):
    (tmp_path / NEEDS).touch()
    assert main(["requirements", str(tmp_path / name)]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    ("files", "pins"),
    [
        ({"README.md": "```\nnumpy    1.15.4\ntorch-geometric   1.3.2\n```"}, {"torch-geometric": "1.3.2"}),
        ({"README.md": "* PyTorch Geometric 1.4.3\n* gym0.17.3"}, {"torch-geometric": "1.4.3", "gym": "0.17.3"}),
        ({"README.md": "It was tested with Python 3.6 and gym 0.10.5.", NEEDS: "gym"}, {"gym": "0.10.5"}),
        ({"Dockerfile": "RUN pip install gym==0.12.1", "README.md": "- gym 0.9.1"}, {"gym": "0.12.1"}),
        ({"README.md": "- gym 0.9.1", NEEDS: "gym==0.12.1"}, {"gym": "0.12.1"}),
        ({"README.md": "- gym 0.9.1", NEEDS: "gym>=0.12"}, {}),
        ({"README.md": "- gym 0.9.1 or later\n- minigrid-gym 1.0\n- transformers 2.1.1"}, {}),
        ({"README.md": "- gym 0.9.1\n- gym 0.15.4"}, {}),
        ({"README.md": "It does not work with gym 0.26.\n## Results\n| gym | 0.93 |"}, {}),
    ],
)
def test_a_framework_is_pinned_where_only_a_readme_or_dockerfile_names_its_release(tmp_path, files, pins):
    for name, text in {"main.py": "import gym, numpy, torch_geometric", **files}.items():
        (tmp_path / name).write_text(text)
    assert {need.distribution: need.pin for need in needs(tmp_path) if need.pin} == pins
