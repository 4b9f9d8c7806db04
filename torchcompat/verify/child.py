"""The script that starts each run, on a Python that may have neither this package nor its requirements."""

import importlib.util
import json
import os
import shutil
import sys
from typing import List

FILES = "TORCHCOMPAT_SIDE_FILES"  # the variable with `Side.files`
FOLDER = "TORCHCOMPAT_SIDE_FOLDER"  # and one with another folder to start in


def main(command: List[str]) -> None:
    """Follow the plan that is in the environment. `command` is the mode, and the program's words."""
    from torchcompat.runtime import plan
    from torchcompat.runtime.launching import dispatch

    os.chdir(os.environ.pop(FOLDER, os.curdir))
    for place, kept in json.loads(os.environ.pop(FILES, "{}")).items():
        os.makedirs(os.path.dirname(place), exist_ok=True)
        os.replace(shutil.copy(kept, f"{place}.new"), place)  # never through a link to the user's file
        os.utime(place, (0, 0))  # so it does not count as a result
    dispatch.run(dispatch.Mode(command[0]), command[1:], plan.inherited()._replace(owner=os.getpid()))


def _import_package() -> None:
    """By its location, since the folder around it holds today's libraries."""
    folder = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    spec = importlib.util.spec_from_file_location("torchcompat", os.path.join(folder, "__init__.py"))
    assert spec and spec.loader
    package = sys.modules["torchcompat"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)


if __name__ == "__main__":
    _import_package()
    main(sys.argv[1:])
