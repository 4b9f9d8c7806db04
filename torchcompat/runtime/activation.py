"""Turning the shims on in this process."""

import atexit
import builtins
import functools
import os
from typing import Optional

from torchcompat import effects, versions
from torchcompat.runtime import HELPERS, crash, ending, report
from torchcompat.runtime.compiling import Compiler
from torchcompat.runtime.helpers import Helpers
from torchcompat.runtime.importing import modules_from, when_imported
from torchcompat.runtime.journal import STARTED, Journal
from torchcompat.runtime.launching import children, launchers, unreached
from torchcompat.runtime.launching.cells import Cells
from torchcompat.runtime.launching.script import claim_main_script
from torchcompat.runtime.plan import Plan
from torchcompat.runtime.shims import catching
from torchcompat.source.project import Project

active: Optional[Plan] = None


def activate(plan: Plan) -> Compiler:
    global active
    active = plan
    versions.written_for, versions.oldest = plan.written_for, plan.oldest
    project = Project(plan.roots)
    is_first = plan.owner == os.getpid()
    journal = Journal(plan.journal, project, tells_losses=not (is_first or plan.quiet))
    effects.run_folder = plan.journal or None
    effects.listeners.append(journal.note)

    catching.start(set(plan.shims), plan.written_for, project)
    helpers = Helpers(plan.shims, project, journal)
    compiler = helpers.compiler
    setattr(builtins, HELPERS, helpers)

    helpers.install()
    claim_main_script(project, compiler)
    launchers.install(project, compiler)
    summarise = functools.partial(report.summary_so_far, plan, journal)
    Cells(compiler, journal, summarise, functools.partial(crash.explain, plan, project, journal)).install()
    children.follow(plan)
    if is_first:
        ending.at_end(functools.partial(report.finish, plan, journal))
        ending.catch_termination()
    else:
        journal.add(STARTED, "", 0)
    crash.install(plan, project, journal)
    unreached.watch(project, compiler, journal)
    atexit.register(_outlast_builtins, helpers)

    if plan.seed is not None or plan.trace or plan.steps is not None:
        from torchcompat import trace

        header = {"written_for": plan.written_for, "shims": plan.shims}
        trace.start(plan.seed, plan.trace, plan.steps, when_imported, header, is_first)
    return compiler


def _outlast_builtins(helpers: Helpers) -> None:
    """Python resets its builtins before it drops the last objects, whose `__del__` may have been rewritten."""
    for module in modules_from(helpers.compiler.compiled.__contains__).values():
        setattr(module, HELPERS, helpers)
