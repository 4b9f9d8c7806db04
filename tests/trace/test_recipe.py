"""The tox.ini that the manual tells users to copy, with the installed torch as one of its environments.

When the example changes, run tox in its folder and copy .tox/torch1.0.jsonl to fixtures/example.jsonl.
"""

import configparser
import shutil
from pathlib import Path

from torchcompat.cli import main

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parents[1]
RECIPE = CHECKOUT / "matrix/example/tox.ini"


def test_its_commands_find_this_torch_the_same_as_the_oldest(zygote, tmp_path):
    recipe = configparser.ConfigParser()
    recipe.read(RECIPE)
    names = {"work_dir": tmp_path, "env_tmp_dir": tmp_path / "output", "env_name": "installed"}
    run, diff = (
        [word.format(**names) for word in line.partition("torchcompat ")[2].split()]
        for line in recipe["testenv"]["commands"].strip().splitlines()
    )
    shutil.copy(HERE / "fixtures/example.jsonl", tmp_path / "torch1.0.jsonl")
    done = zygote.run(*run[1:], cwd=RECIPE.parent)
    assert (run[0], done.returncode) == ("run", 0), done.stderr
    assert main(diff) == 0
