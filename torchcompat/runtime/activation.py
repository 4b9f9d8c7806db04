"""Turning the shims on in this process."""

import atexit
import builtins
import functools
import os
import sys

from torchcompat import context, old_libraries
from torchcompat.catalog import BREAKS
from torchcompat.catalog.record import Kind
from torchcompat.runtime import HELPERS, crash, ending, patches, report, stopping
from torchcompat.runtime.compiling import Compiler
from torchcompat.runtime.helpers import Helpers
from torchcompat.runtime.importing import modules_from, when_imported
from torchcompat.runtime.journal import INEXACT, STARTED, Journal
from torchcompat.runtime.launching import pth_file, pytest_hook, unreached
from torchcompat.runtime.launching.cells import Cells
from torchcompat.runtime.launching.script import intercept_main_script
from torchcompat.runtime.plan import Plan
from torchcompat.source.ipython import running_shell
from torchcompat.source.project import Project


def activate(plan: Plan) -> Compiler:
    installed = old_libraries.installed() if plan.libraries else {}
    libraries = (str(path) for name in plan.libraries if name in installed for path in installed[name].paths)
    project = Project([*plan.roots, *libraries])
    is_first = plan.owner == os.getpid()
    journal = Journal(plan.journal, project, prints_unrecorded=not (is_first or plan.quiet))
    run = context.current
    run.plan, run.project, run.versions.default = plan, project, plan.written_for
    for root in project.roots:
        run.versions.set(root, plan.root_versions.get(root, plan.written_for))
    run.listeners.append(journal.note)
    run.note_inexact = lambda message: journal.note(INEXACT + message)

    # A command that sets its own hash seed had one order, which `verify` must then compare.
    sorts_sets = bool(plan.hash_seed) and os.environ.get("PYTHONHASHSEED") == plan.hash_seed
    helpers = Helpers(plan.shims, project, journal, sorts_sets)
    compiler = helpers.compiler
    setattr(builtins, HELPERS, helpers)

    helpers.install()
    intercept_main_script(project, compiler)
    patches.install(project, compiler, is_first)
    pytest_hook.install(project, compiler)
    summarise = functools.partial(report.summary_so_far, plan, journal)
    Cells(compiler, journal, summarise, functools.partial(crash.explain, plan, project, journal)).install()
    if is_first:
        ending.at_end(functools.partial(report.finish, plan, journal))
        ending.catch_termination()
        stopping.become_leader()
        pth_file.remove_abandoned()
    else:
        journal.add(STARTED, "", 0)
    crash.install(plan, project, journal)
    unreached.watch(project, compiler, journal)
    if plan.written_for and any(BREAKS[shim].kind is Kind.SILENT for shim in plan.shims):
        when_imported("torch", functools.partial(unreached.watch_libraries, project, journal))
    atexit.register(_copy_helpers_to_modules, helpers)

    if plan.seed is not None or plan.trace or plan.steps is not None:
        from torchcompat import trace

        header = {"written_for": plan.written_for, "shims": plan.shims}
        trace.start(plan.seed, plan.trace, plan.steps, when_imported, header, is_first)
    stopping.install(plan.owner, sys.__excepthook__ if running_shell() else sys.excepthook)
    return compiler


def _copy_helpers_to_modules(helpers: Helpers) -> None:
    """Python resets its builtins before it drops the last objects, whose `__del__` may have been rewritten."""
    for module in modules_from(helpers.compiler.compiled.__contains__).values():
        setattr(module, HELPERS, helpers)
