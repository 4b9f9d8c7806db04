"""What `torchcompat run` costs, as the median and the range of interleaved pairs of whole processes.

python benchmarks/run.py [ROUNDS]
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PYTHON = [sys.executable]
RUN = [sys.executable, "-m", "torchcompat", "run", "--quiet", "--written-for", "1.0"]

SCRIPTS = {
    "empty": "",
    "train": """
import torch
from torch import nn

torch.manual_seed(0)
torch.set_num_threads(1)
net = nn.Sequential(nn.Conv2d(3, 16, 3), nn.ReLU(), nn.Conv2d(16, 16, 3), nn.ReLU(), nn.AdaptiveAvgPool2d(1))
optimizer = torch.optim.SGD(net.parameters(), 0.01, 0.9)
data = torch.utils.data.TensorDataset(torch.rand(640, 3, 32, 32), torch.arange(640) % 16)
total = correct = 0
for epoch in range(12):
    for images, labels in torch.utils.data.DataLoader(data, 32, shuffle=True):
        optimizer.zero_grad()
        scores = net(images * 2 - 1).view(len(images), -1)
        loss = nn.functional.cross_entropy(scores, labels)
        loss.backward()
        optimizer.step()
        total += loss.item() / len(data)
        correct += (scores.max(1)[1] == labels).sum().item()
""",
    "provable": """
def work():
    total = 0
    for i in range(10_000_000):
        total += i * 2 / 3 - i // 7
work()
""",
    "unprovable": """
def work(numbers):
    total = 0
    for i in numbers:
        total += i * 2 / 3 - i // 7
work(range(3_000_000))
""",
    "items": """
def work(rows):
    total = 0
    for row in rows:
        total += row[0] * 2 / 3 - row[1] // 7
work([(5, 9)] * 3_000_000)
""",
    "importing": """
import time, torch
began = time.perf_counter()
import torchcompat.dataloader
print(time.perf_counter() - began)
""",
}


def seconds(command, folder):
    began = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True)
    return time.perf_counter() - began


def pairs(ours, theirs, folder, rounds):
    for turn in range(rounds):
        order = -1 if turn % 2 else 1
        yield [seconds(command, folder) for command in (ours, theirs)[::order]][::order]


def show(label, values, unit):
    print(f"{label}: {statistics.median(values):.2f}{unit} ({min(values):.2f} to {max(values):.2f})", flush=True)


def main(rounds=9):
    with tempfile.TemporaryDirectory() as folder:
        for name, text in SCRIPTS.items():
            Path(folder, f"{name}.py").write_text(text)
        times = pairs([*RUN, "empty.py"], [*PYTHON, "empty.py"], folder, 4 * rounds)
        show("start-up", [1000 * (ours - theirs) for ours, theirs in times], " ms more")
        imports = [float(subprocess.check_output([*PYTHON, "importing.py"], cwd=folder)) for _ in range(rounds)]
        show("import torchcompat.dataloader", [1000 * took for took in imports], " ms")
        for label, ours, theirs in (
            ("training", [*RUN, "train.py"], [*PYTHON, "train.py"]),
            ("training with --trace", [*RUN, "--trace", "trace.jsonl", "train.py"], [*RUN, "train.py"]),
            ("arithmetic that syntax proves plain", [*RUN, "provable.py"], [*PYTHON, "provable.py"]),
            ("arithmetic on values of unknown type", [*RUN, "unprovable.py"], [*PYTHON, "unprovable.py"]),
            ("arithmetic on items of a list", [*RUN, "items.py"], [*PYTHON, "items.py"]),
        ):
            show(label, [a / b for a, b in pairs(ours, theirs, folder, rounds)], "x")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
