"""Workers that are not forked: always on Windows, on macOS since Python 3.8, and on Linux since 3.14."""

import ast
from typing import TYPE_CHECKING

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Pattern, Setting

if TYPE_CHECKING:
    from torchcompat.source.site import Site

_PROCESSES = [
    f"{module}.{name}" for module in ("multiprocessing", "torch.multiprocessing") for name in ("Pool", "Process")
]
_UNGUARDED = r"An attempt has been made to start a new process before the\s+current process has finished"
_UNPICKLABLE = r"(?:Can't (?:pickle|get) local object|Can't pickle <function <lambda>)"


def starts_unguarded_process(site: "Site") -> bool:
    """A fork server imports the main script again, and pickles what a `Process` is given."""
    is_exposed = site.name.endswith("Process") or site.scopes.enclosing(site.node, ast.FunctionDef) is None
    return site.call is not None and is_exposed and not site.file_has("__name__")


def runs_on_import(site: "Site") -> bool:
    from torchcompat.source.on_import import OnImport

    return site.call is not None and _may_spawn(site) and OnImport(site.scopes).runs(site.node)


def loads_on_import(site: "Site") -> bool:
    """A loader starts its workers when it is iterated."""
    from torchcompat.source.on_import import OnImport

    if site.argument("num_workers", 5) is None or site.constant("num_workers", 5) == 0:
        return False
    return _may_spawn(site) and OnImport(site.scopes).iterates(site.node)


def _may_spawn(site: "Site") -> bool:
    """A worker imports no notebook, and a script that asks for forks is not meant for Windows."""
    choices = (call.call for call in site.calls_of("set_start_method"))
    return not site.scopes.is_notebook and not any(site.mentions(call, "fork", whole=True) for call in choices)


RECORDS = (
    Break(
        id="fork-default",
        kind=Kind.SILENT,  # today's code may count on a fork server, to use CUDA in its children for one
        since="3.14",
        summary="on Linux, child processes start from a fork server, not as forks",
        explanation=(
            "Workers no longer inherit the main process's globals and random states. They import the script again, "
            "so it needs a `__main__` guard, and the dataset with its transforms has to be pickled."
        ),
        before="import multiprocessing",
        after='import multiprocessing\n\nmultiprocessing.set_start_method("fork")',
        rules=(
            Setting("multiprocessing.context", ":default_to_fork"),
            *(Pattern(name, when=starts_unguarded_process) for name in _PROCESSES),
        ),
        errors=(rf"forkserver\.py[\s\S]*(?:{_UNGUARDED}|{_UNPICKLABLE})",),
    ),
    Break(
        id="main-guard",
        kind=Kind.EXPLAINED,
        since="0",
        summary="on Windows and macOS, a script that starts workers needs `if __name__ == '__main__':`",
        explanation=(
            "There each worker is a new Python that imports the script again, and so would start training too. Put "
            "what starts the workers, such as the loop over a loader, under the guard; classes and functions stay "
            "outside it. Or pass num_workers=0, which needs no other edit but changes the draws of random "
            "augmentation. Linux needs the guard only from Python 3.14, where `torchcompat run` spares old code the "
            "edit."
        ),
        before=("loader = torch.utils.data.DataLoader(dataset, num_workers=4)\nfor batch in loader:\n    train(batch)"),
        after=(
            "loader = torch.utils.data.DataLoader(dataset, num_workers=4)\n"
            'if __name__ == "__main__":\n    for batch in loader:\n        train(batch)'
        ),
        rules=(
            Pattern("torch.utils.data.DataLoader", when=loads_on_import),
            *(
                Pattern(name, when=runs_on_import)
                for name in (*_PROCESSES, "torch.multiprocessing.spawn", "concurrent.futures.ProcessPoolExecutor")
            ),
        ),
        errors=(_UNGUARDED, r"popen_spawn_win32\.py[\s\S]*BrokenPipeError"),
    ),
    Break(
        id="worker-pickling",
        kind=Kind.EXPLAINED,
        since="0",
        summary="on Windows and macOS, a data set goes to its workers as a pickle, which can't hold a lambda",
        explanation=(
            "There each worker is a new Python, and gets the data set, its transforms, `collate_fn` and "
            "`worker_init_fn` by their names. Define each at the top level of a file, or pass num_workers=0. "
            "Linux needs this only from Python 3.14, where `torchcompat run` spares old code the edit."
        ),
        before="transform = torchvision.transforms.Lambda(lambda image: image * 255)",
        after="def scale(image):\n    return image * 255\n\n\ntransform = torchvision.transforms.Lambda(scale)",
        errors=(_UNPICKLABLE,),
    ),
)
