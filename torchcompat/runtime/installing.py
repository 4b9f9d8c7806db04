"""`torchcompat.install` and `%load_ext torchcompat`: turning the shims on in a process that is already running."""

import os
import sys
from pathlib import Path
from types import FrameType
from typing import Optional

from torchcompat import context
from torchcompat.runtime import activation
from torchcompat.runtime.importing import modules_from
from torchcompat.runtime.planning import Options, make_plan
from torchcompat.source.ipython import running_shell
from torchcompat.source.project import Project


def install(options: Options, caller: Optional[FrameType]) -> None:
    """With no caller, it is IPython that asks."""
    run = context.current
    if run.plan:  # by an earlier call, by `run`, or by the parent of this worker
        if caller and options != (run.options or options):
            print("torchcompat: already installed; the options of the first call stay in force", file=sys.stderr)
        elif options.written_for and not run.options and run.plan.written_for is None:
            hint = f"give it --written-for {options.written_for}"
            print(f"torchcompat: `run` has already chosen the shims, knowing no version; {hint}", file=sys.stderr)
        return
    shell = running_shell()
    namespace = caller.f_globals if caller else shell.user_global_ns
    file = Path(caller.f_code.co_filename if caller else "")
    is_file = os.path.isfile(file) and not (shell and namespace is shell.user_global_ns)
    plan = make_plan(file if is_file else Path.cwd(), options)
    run.options = options
    imported = modules_from(Project(plan.roots).contains)
    missed = sorted(name for name, module in imported.items() if vars(module) is not namespace)
    plan.export()
    activation.activate(plan)

    if not plan.quiet:
        place = f"the calling file ({file.name})" if is_file else "the calling cell or prompt"
        cure = "use `torchcompat run` to shim it" if is_file else "put your code in later cells"
        print(f"torchcompat: {place} was already compiled, and gets only some shims; {cure}", file=sys.stderr)
        if missed:
            print(
                f"torchcompat: only some shims reach the modules already imported: {', '.join(missed)}",
                file=sys.stderr,
            )
        if shell and plan.written_for is None:
            call = 'import torchcompat; torchcompat.install(written_for="VERSION")'
            print(f"torchcompat: to name the version, restart the kernel and begin with: {call}", file=sys.stderr)
