"""`torchcompat setup`: install what a project needs, its old frameworks included, and build its extensions."""

import sys
from pathlib import Path
from typing import Iterable, List

from torchcompat import scratch
from torchcompat.cli.output import say
from torchcompat.cli.requirements import project_path
from torchcompat.cli.usage import Parser
from torchcompat.errors import UsageError
from torchcompat.folders import relative
from torchcompat.installing import compiling, gpu
from torchcompat.installing.applying import Application
from torchcompat.installing.index import Index
from torchcompat.installing.installer import Failure, Installer, is_system_python
from torchcompat.installing.planning import Plan
from torchcompat.source.text import printable


def main(arguments: List[str]) -> int:
    description = "Install what a project needs into this environment. An installed torch is left alone."
    parser = Parser("torchcompat setup", description=description)
    parser.add_argument("path", nargs="?", default=".", metavar="PATH", help="a folder, script or notebook")
    parser.add_argument("-y", "--yes", action="store_true", help="do not ask")
    parser.add_argument("--dry-run", action="store_true", help="show the plan, and change nothing")
    parser.add_argument("--no-build", action="store_true", help="do not run the project's setup.py to build extensions")
    parser.add_argument("--system", action="store_true", help="allow a Python that is no virtual environment")
    parser.add_argument("--written-for", metavar="VERSION", help="the torch that the project was written for")
    options = parser.parse_args(arguments)
    start = project_path(options.path)
    if is_system_python() and not (options.system or options.dry_run):
        raise UsageError(
            f"{sys.executable} is a system Python, whose other programs an old library could break. "
            "Install torchcompat in a virtual environment, or give --system"
        )
    work = scratch.make("setup")
    try:
        installer = Installer(Path(work))
        try:
            plan = Plan(start, options.written_for, Index(installer.configuration(), Path(work)))
        except Failure as failure:
            say(f"torchcompat: {failure}. Nothing was changed.", sys.stderr)
            return 1
        scripts = [] if options.no_build else plan.selection.survey.build_scripts
        has_changes = _show(plan, scripts)
        if options.dry_run:
            return 0
        if has_changes and not (options.yes or _is_agreed()):
            say("Nothing was changed.")
            return 1
        return _apply(Application(plan, installer, _tell), scripts)
    finally:
        scratch.remove(work)


def _show(plan: Plan, scripts: List[Path]) -> bool:
    """Whether the plan changes anything."""
    selection = plan.selection

    def line(name: str, text: str, reason: str) -> str:
        found = plan.installed.get(name)
        return f"{text:30}  {reason}" + (f"; replaces {found.version}" if found else "")

    old = [line(name, str(each.release), each.reason) for name, each in plan.old.items() if not plan.has(each.release)]
    todays = [line(name, *each) for name, each in plan.todays.items()]
    own = [f"{module:30}  in {folder}" for module, folder in selection.survey.own_packages.items()]
    say(f"This project is {selection.settings.origin}" if selection.settings.written_for else selection.settings.origin)
    say(f"The environment is {sys.prefix}")
    _section("Install in the release of the project's time, without its outdated pins:", old)
    _section("Install in today's release, with what that needs:", todays)
    _section("Put the project's own packages on Python's path:", own)
    _section("Build extensions in the project's folders, by running its own code:", map(relative, scripts))
    _section("What is lost:", [*plan.losses, *compiling.obstacles(scripts)])
    _section("Optional, and not installed:", [f"{each.name:30}  {each.note}" for each in selection.optional])
    for heading, items in selection.left_out(with_compiled=not scripts):
        _section(heading, items)
    _section("The GPU:", filter(None, [gpu.advice()]))
    has_changes = bool(old or todays or own or scripts)
    say("\nIf a library then cannot be imported, what it lacks is added." if has_changes else "\nNothing to install.")
    return has_changes


def _is_agreed() -> bool:
    try:
        return input("Go on? [y/N] ").strip().lower() in ("y", "yes")
    except (EOFError, KeyboardInterrupt):
        say("\nThere was no answer; --yes goes on without asking.")
        return False


def _apply(application: Application, scripts: List[Path]) -> int:
    try:
        application.run(scripts)
    except KeyboardInterrupt:
        application.failures["setup"] = "interrupted"
    _section("Changed:", filter(None, [", ".join(application.changes())]))
    _section("Not as planned:", application.losses)
    _section("Failed:", [f"{name}: {cause}" for name, cause in application.failures.items()])
    if not application.failures:
        say("\nEach library can be imported. Next: torchcompat run SCRIPT")
    return int(bool(application.failures))


def _tell(text: str) -> None:
    say(text)
    sys.stdout.flush()


def _section(heading: str, items: Iterable[str]) -> None:
    lines = [f"  {printable(item)}" for item in dict.fromkeys(items)]
    if lines:
        say("\n".join(["", heading, *lines]))
