"""Write what a user could have stored with the torchcompat that is on the path.

The folder 0.1.0 was written by commit 6d71454, and 0.2.0 by ee1937d:

    python write.py 0.2.0                                # on torch 1.0.1, whose pickles every later torch reads
    python write.py references > 0.2.0/references.json   # on torch 2.16, where every stand-in is in use
    torchcompat fix 0.2.0/project/fixed.py
"""

import argparse
import inspect
import json
import pickle
import pkgutil
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import torch

from torchcompat import dataloader, legacy, lr_scheduler
from torchcompat.catalog import BREAKS, rules

# These last for one operation, or only pass between a loader and its workers.
NEVER_STORED = [
    "Blank",
    "ByBytes",
    "ByPositions",
    "ByRows",
    "Casting",
    "ExceptionWrapper",
    "Feeder",
    "Items",
    "Pickled",
    "PlainArchive",
    "Regrouping",
    "ResultQueue",
    "Spool",
    "Storing",
    "Unpickler",
    "fetch_batch",
    "is_sequence",
    "prepare",
    "serve",
]
SCRIPT = """\
import numpy as np
import torch
import torch.nn.functional as F

weight = torch.ones(2, requires_grad=True)
optimizer = torch.optim.SGD([weight], lr=0.5, momentum=0.5)
scheduler = torch.optim.lr_scheduler.StepLR(optimizer, 1, gamma=0.5)
for step in range(3):
    scheduler.step()
    optimizer.zero_grad()
    loss = weight.sum()
    if step == 0:
        loss.backward()
    optimizer.step()
    print("%.4f" % loss.data[0])
print((torch.arange(4) / 2).tolist(), np.int(2.5))
print(((torch.arange(3) > 0) + (torch.arange(3) > 1)).tolist())
print(F.grid_sample(torch.arange(4.0).view(1, 1, 2, 2), torch.ones(1, 1, 1, 2)).item())
"""


def schedulers():
    """Each class after two epochs, and the rates of the next three."""
    made = {
        "StepLR": (2, 0.5),
        "MultiStepLR": ([1, 3], 0.5),
        "ExponentialLR": (0.5,),
        "CosineAnnealingLR": (6,),
        "LambdaLR": (abs,),
        "ReduceLROnPlateau": ("min", 0.5, 1),
    }
    for name, arguments in made.items():
        optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=1.0)
        scheduler = getattr(lr_scheduler, name)(optimizer, *arguments)
        rates(scheduler, 2)
        scheduler.optimizer = argparse.Namespace(param_groups=optimizer.param_groups)  # torch's own doesn't travel
        yield name, (pickle.dumps(scheduler, 2), rates(scheduler, 3))


def rates(scheduler, epochs):
    seen = []
    for _ in range(epochs):
        scheduler.step(*[1.0] * isinstance(scheduler, lr_scheduler.ReduceLROnPlateau))
        seen.append(scheduler.optimizer.param_groups[0]["lr"])
    return seen


def loaders():
    """Each class, and its batches."""
    samples = [[number] for number in range(5)]
    options = argparse.Namespace(n_threads=0, scale=[2])
    for loader in dataloader.DataLoader(samples, 2), dataloader.MSDataLoader(options, samples, 2):
        yield type(loader).__name__, (pickle.dumps(loader, 2), batches(loader))


def batches(loader):
    return [batch[0].tolist() for batch in loader]


def references():
    """Every function and class that a stand-in is, returns or holds, as the text of a pickle."""
    modules = [import_module(found.name) for found in pkgutil.walk_packages(legacy.__path__, f"{legacy.__name__}.")]
    held = (rules.Missing, rules.MissingModule, rules.Replaced)
    uses = {rule.use for record in BREAKS.values() for rule in record.rules if isinstance(rule, held)}
    for module in modules:
        for name, value in vars(module).items():
            is_used = uses & {module.__name__, f"{module.__name__}:{name}"} or inspect.isclass(value)
            is_own = getattr(value, "__module__", "") == module.__name__ and getattr(value, "__qualname__", "") == name
            if is_used and is_own and not name.startswith("_") and name not in NEVER_STORED:
                yield pickle.dumps(value, 0).decode()


def stacking():
    """For each name with several records, their ids from the outermost wrapper to the innermost."""
    found = {}
    for record in sorted(BREAKS.values(), key=lambda record: record.stacking_order):
        for rule in record.rules:
            if rule.use:
                ids = found.setdefault(rule.target, [])
                ids += [record.id] * (record.id not in ids)
    return {target: " ".join(ids) for target, ids in sorted(found.items()) if len(ids) > 1}


def main(folder):
    (folder / "schedulers.pickle").write_bytes(pickle.dumps(dict(schedulers()), 2))
    (folder / "loaders.pickle").write_bytes(pickle.dumps(dict(loaders()), 2))
    (folder / "stacking.json").write_text(json.dumps(stacking(), indent=0) + "\n")

    project = folder / "project"
    project.mkdir()
    (project / "train.py").write_text(SCRIPT.replace("loss.data[0]", "loss.item()"))
    (project / "train.out").write_bytes(subprocess.check_output([sys.executable, "train.py"], cwd=str(project)))
    (project / "train.py").write_text(SCRIPT)
    (project / "setup.cfg").write_text("[torchcompat]\nwritten-for = 1.0\nwith = scalar-index\n")

    def torchcompat(*words):
        return subprocess.run([sys.executable, "-m", "torchcompat", *words], cwd=str(project), stdout=subprocess.PIPE)

    torchcompat("run", "--seed", "1", "--trace", "trace.jsonl", "--report", "report.json", "train.py")
    report = json.loads((project / "report.json").read_text())
    (project / "report.json").write_text(json.dumps({**report, "root": "."}, indent=2) + "\n")
    (project / "check.json").write_bytes(torchcompat("check", "--format", "json", ".").stdout)
    shutil.copy(str(project / "train.py"), str(project / "fixed.py"))


if __name__ == "__main__":
    if sys.argv[1] == "references":
        print(json.dumps(sorted(references()), indent=0))
    else:
        main(Path(sys.argv[1]))
