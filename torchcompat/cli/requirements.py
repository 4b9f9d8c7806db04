"""`torchcompat requirements`: what to install for a project, on today's Python."""

from pathlib import Path
from typing import List

from torchcompat.cli.usage import Parser
from torchcompat.errors import UsageError
from torchcompat.requirements.listing import listing


def main(arguments: List[str]) -> int:
    description = "Print what a project needs on today's Python, for `pip install -r`. Nothing is run or installed."
    parser = Parser("torchcompat requirements", description=description)
    parser.add_argument("path", nargs="?", default=".", metavar="PATH", help="a folder, script or notebook")
    print("\n".join(listing(project_path(parser.parse_args(arguments).path))))
    return 0


def project_path(name: str) -> Path:
    path = Path(name)
    if not path.exists():
        raise UsageError(f"{path}: no such file or folder")
    if not path.is_dir() and path.suffix not in ("", ".py", ".ipynb"):
        raise UsageError(f"{path} is no script or notebook; name the project's folder")
    return path
