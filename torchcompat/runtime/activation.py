"""Turning the shims on in this process."""

import atexit
import builtins
import functools
import os
from types import ModuleType
from typing import Optional

from torchcompat import effects
from torchcompat.catalog import rules
from torchcompat.runtime import crash, members, report
from torchcompat.runtime.compiling import Compiler
from torchcompat.runtime.helpers import Helpers
from torchcompat.runtime.importing import when_imported
from torchcompat.runtime.journal import Journal
from torchcompat.runtime.methods import ChangedMethods
from torchcompat.runtime.missing import MissingNames
from torchcompat.runtime.names import ChangedNames
from torchcompat.runtime.operators import ChangedSyntax
from torchcompat.runtime.plan import Plan
from torchcompat.runtime.rewrite import HELPERS, Targets
from torchcompat.runtime.script import claim_main_script
from torchcompat.runtime.shim import Shim, select
from torchcompat.source.project import Project

active: Optional[Plan] = None


def activate(plan: Plan) -> Compiler:
    global active
    active = plan
    project = Project(plan.roots)
    journal = Journal(plan.journal, project)
    effects.listeners.append(journal.note)

    missing = MissingNames(select(plan.shims, rules.Missing, rules.MissingModule, rules.Replaced), project)
    names = ChangedNames(select(plan.shims, rules.Replaced, rules.Wrapped), missing.served)
    methods = ChangedMethods(select(plan.shims, rules.Method))
    syntax = ChangedSyntax(select(plan.shims, rules.Operator, rules.Syntax))
    compiler = Compiler(Targets(names.names, methods.names, syntax.forms), project, journal)
    setattr(builtins, HELPERS, Helpers(missing, names, methods, syntax, compiler))

    when_imported("torch", syntax.meet)
    missing.install()
    members.install(select(plan.shims, rules.Member), project)
    for shim in select(plan.shims, rules.Setting):
        when_imported(shim.rule.target, functools.partial(_apply_setting, shim))
    compiler.install()
    claim_main_script(project, compiler)
    crash.install(plan, project)
    atexit.register(report.finish, plan)

    if plan.seed is not None or plan.trace or plan.steps is not None:
        from torchcompat import trace

        # On Windows the launcher cannot become the script's process, and is its parent.
        first = plan.owner == os.getpid() or (os.name == "nt" and plan.owner == os.getppid())
        header = {"written_for": plan.written_for, "shims": plan.shims}
        trace.start(plan.seed, plan.trace, plan.steps, when_imported, header, first)
    return compiler


def _apply_setting(shim: Shim, module: ModuleType) -> None:
    if shim.is_needed():
        shim.implementation()(module)
