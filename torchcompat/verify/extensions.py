"""The project's compiled extensions, which the reference needs in a build of its own."""

from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import List, Tuple

from torchcompat.extensions.log import outcomes
from torchcompat.extensions.scripts import import_folder
from torchcompat.folders import is_installed, relative
from torchcompat.requirements.needs import Survey
from torchcompat.verify.runs import Runner, Side


def with_extensions(side: Side, runner: Runner, root: Path) -> Tuple[Side, List[str]]:
    """`side` with a build of those that today's side has, and the remarks on it."""
    files, folders, remarks = {}, [], []
    for script in filter(_is_built, Survey(root).build_scripts):
        run = runner.build(f"{relative(script)} for the reference", side, script)
        for name, file, cause in outcomes(run.output, run.code):
            if Path(file) in run.files:
                files[file] = str(run.files[Path(file)])
                folders.append(str(import_folder(name, file)))
                remarks.append(f"The reference has its own build of {name}.")
            else:
                cause = cause or "its file lies outside the project's visible folders"
                remarks.append(f"{name or relative(script)} could not be built for the reference: {cause}")
    return side._replace(files=files, folders=tuple(folders)), remarks


def _is_built(script: Path) -> bool:
    """In place, or in the `build` folder that an installation leaves."""
    return not all(is_installed(str(path)) for path in script.parent.rglob(f"*{EXTENSION_SUFFIXES[0]}"))
