"""The long checks of every old-style loader and of MSDataLoader, on the installed torch. Linux only.

    python scripts/soak_loaders.py [--epochs N] [--repeats N] [LOADER...]

Each fault must end within 10 s, with its cause named, no batch lost or repeated, and no process left. Then memory,
descriptors, threads and shared-memory files must stay flat over many epochs.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import torch

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from matrix.loaders import LOADERS, change_imports, faults, make_loader, resources
from tests.zygote import Zygote

MOST_SECONDS = 10
MOST_MEGABYTES = 5
WARM_UP_EPOCHS = 20


def survives_faults(name, repeats, zygote, folder):
    problems, slowest = [], 0
    for fault in [fault for loader, fault in faults.PAIRS if loader == name] * repeats:
        run = zygote.python(faults.__file__, name, fault, cwd=folder)
        run.check_returncode()
        outcome = json.loads(run.stdout)
        slowest = max(slowest, outcome["seconds"])
        problems += [f"{fault}: {complaint}\n{outcome['stderr']}" for complaint in faults.complaints(fault, outcome)]
    print(f"{name:<13} faults: {len(problems)} problems, the slowest ended in {slowest:.1f} s", *problems, sep="\n")
    return not problems and slowest <= MOST_SECONDS


def stays_flat(name, epochs):
    patches = torch.utils.data.TensorDataset(torch.rand(24, 3, 12, 12), torch.rand(24, 3, 48, 48))
    loader = make_loader(name, patches, batch_size=4, shuffle=True)
    resources.run_epochs(loader, WARM_UP_EPOCHS)
    before, megabytes = resources.held(), resources.resident_megabytes()
    resources.run_epochs(loader, epochs)
    growth = {kind: count - before[kind] for kind, count in resources.held().items()}
    megabytes = resources.resident_megabytes() - megabytes
    print(
        f"{name:<13} {epochs} epochs: {megabytes:+.1f} MB", *(f"{n:+} {kind}" for kind, n in growth.items()), sep=", "
    )
    return megabytes <= MOST_MEGABYTES and not any(growth.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("loaders", nargs="*", default=LOADERS, metavar="LOADER", help=", ".join(LOADERS))
    parser.add_argument("--epochs", type=int, default=1000)
    parser.add_argument("--repeats", type=int, default=5, help="of each fault")
    options = parser.parse_args()

    print(f"torch {torch.__version__}")
    zygote = Zygote()
    with tempfile.TemporaryDirectory() as folder:
        passed = [survives_faults(name, options.repeats, zygote, folder) for name in options.loaders if options.repeats]
        zygote.close()
        change_imports(folder)
        passed += [stays_flat(name, options.epochs) for name in options.loaders]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
