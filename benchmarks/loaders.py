"""Batches a second of each old-style loader on torchcompat, as a ratio to torch's own DataLoader.

    python benchmarks/loaders.py [--seconds N] [--batches N] [LOADER...]

Two workers load batches of 16 pairs of 48 and 192 px patches. An epoch of ours and one of torch's alternate, each
timed with its start and its shutdown.
"""

import argparse
import functools
import sys
import tempfile
import time
from pathlib import Path

import torch
from pairs import pairs, show

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from matrix.loaders import LOADERS, change_imports, make_loader

BATCH_SIZE = 16


class Patches:
    train = True

    def __init__(self, count):
        self.count = count
        self.low = torch.rand(3, 128, 128).mul(255).byte()
        self.high = torch.rand(3, 512, 512).mul(255).byte()

    def __len__(self):
        return self.count

    def __getitem__(self, index):
        top, left = index * 7 % 80, index * 13 % 80
        low = self.low[:, top : top + 48, left : left + 48]
        high = self.high[:, 4 * top : 4 * top + 192, 4 * left : 4 * left + 192]
        return low.float(), high.float()


def batches_a_second(loader):
    started = time.perf_counter()
    for batch in loader:
        for patches in batch[:2]:
            patches.view(-1)[::1024].sum()  # a page that is never read is never paid for
    return len(loader) / (time.perf_counter() - started)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("loaders", nargs="*", default=LOADERS, metavar="LOADER", help=", ".join(LOADERS))
    parser.add_argument("--seconds", type=float, default=30, help="for all the loaders together")
    parser.add_argument("--batches", type=int, default=300)
    options = parser.parse_args()

    dataset = Patches(options.batches * BATCH_SIZE)
    theirs = torch.utils.data.DataLoader(dataset, batch_size=BATCH_SIZE, shuffle=True, num_workers=2)
    with tempfile.TemporaryDirectory() as folder:
        change_imports(folder)
        for name in options.loaders:
            ours = make_loader(name, dataset, batch_size=BATCH_SIZE, shuffle=True)
            measures = (functools.partial(batches_a_second, loader) for loader in (ours, theirs))
            rates = pairs(*measures, options.seconds / len(options.loaders))
            show(f"batches a second of the loader {name}, against `DataLoader`", [a / b for a, b in rates])


if __name__ == "__main__":
    main()
