"""Help tox find each environment's interpreter, or say how to get it."""

import os
import shutil
from pathlib import Path

from tox.plugin import impl
from tox.report import HandledError


@impl
def tox_add_core_config(core_conf, state):
    # pyenv's shims run only the versions that are selected, so its real folders go first.
    versions = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv")) / "versions"
    folders = sorted(str(folder) for folder in versions.glob("3.*/bin"))
    os.environ["PATH"] = os.pathsep.join([*folders, os.environ["PATH"]])


@impl
def tox_add_env_config(env_conf, state):
    selected = state.conf.options.env or state.conf.core["env_list"]
    if state.conf.options.command in ("run", "r", "run-parallel", "p", "legacy") and env_conf.name in selected:
        (python,) = env_conf["base_python"]
        if not shutil.which(python):
            version = python[len("python") :]
            raise HandledError(
                f"{env_conf.name} needs {python}, which is not on PATH. Get it with `pyenv install {version}`, or with "
                f"`micromamba create -p DIR -c conda-forge python={version}` and then put DIR/bin on PATH."
            )
