"""Small old-style programs: a network and a way of training that the seed picks, and a few lines that need a shim."""

import textwrap
from typing import NamedTuple

from torchcompat.legacy.torch._cpu_vendor import is_intel

_PROGRAM = """\
import datetime
import logging
import random
import numpy as np
import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader
{setup}

class Images:
    pixels = np.random.RandomState(0).randint(0, 256, (24, 8, 8, 3)).astype("uint8")

    def __len__(self):
        return len(self.pixels)

    def __getitem__(self, index):
        image, label = self.pixels[index], index % 3
{item}
        return torch.from_numpy(np.array(image, "float32")).permute(2, 0, 1) / 128 - 1, label

class Recurrent(nn.Module):
    def __init__(self):
        super().__init__()
        self.rows = nn.GRU(24, 32, batch_first=True)

    def forward(self, x):
        return self.rows(x.transpose(1, 2).reshape(-1, 8, 24))[0].reshape(-1, 4, 8, 8)

class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.body, self.extra, self.head = {body}, {layer}, nn.Linear(16, 3)

    def forward(self, x):
        h = self.body(x)
{forward}
        return self.head(F.adaptive_avg_pool2d(h, 2).reshape(len(x), -1))

net, loader = Net(), DataLoader(Images(), 6, {loader})
optimizer = {optimizer}
{before}
logging.basicConfig(format="%(asctime)s line %(lineno)d: %(message)s", level="INFO")
began = datetime.datetime.now()
for epoch in range({epochs}):
{epoch}
    for x, y in loader:
        scores = net(x)
        loss = F.cross_entropy(scores, y)
{loss}
        net.zero_grad()
        loss.backward()
{step}
    print("epoch %d: loss %.4f" % (epoch, loss.item()))

logging.info("trained %s with %s, %.1f ms/batch",
             net, optimizer,
             (datetime.datetime.now() - began).total_seconds() * 50)
net.eval()
correct = 0
with torch.no_grad():
    for x, y in loader:
        correct += (net(x).max(1)[1] == y).sum()
    scores = net(x)
print("accuracy: %.3f" % ({accuracy}))
{results}
"""
_INDENTS = {"setup": 0, "results": 0, "before": 0, "epoch": 4, "item": 8, "forward": 8, "loss": 8, "step": 8}

_BODIES = {
    "convolutions": "nn.Sequential(nn.Conv2d(3, 8, 3, 1, 1), nn.ReLU(), nn.Conv2d(8, 4, 3, 1, 1))",
    "BatchNorm": "nn.Sequential(nn.Conv2d(3, 8, 3, 1, 1), nn.BatchNorm2d(8), nn.ReLU(), nn.Conv2d(8, 4, 1))",
    "pooling": "nn.Sequential(nn.Conv2d(3, 4, 3, 1, 1), nn.LeakyReLU(0.2), nn.MaxPool2d(3, 1, 1))",
    "GRU": "Recurrent()",
}
_TRAININGS = {
    "SGD": {"optimizer": "torch.optim.SGD(net.parameters(), 0.05, 0.9, weight_decay=1e-3)"},
    "Adam": {"optimizer": "torch.optim.Adam(net.parameters(), 2e-3)"},
    "RMSprop": {"optimizer": "torch.optim.RMSprop(net.parameters(), 1e-3)"},
    "by hand": {"step": "for p in net.parameters():\n    p.data -= 0.1 * p.grad.data"},
    "inference": {"epochs": "0"},
}
_DEFAULTS = {
    **dict.fromkeys(_INDENTS, ""),
    "layer": "None",
    "loader": "shuffle=True",
    "optimizer": "None",
    "epochs": "5",
    "step": "optimizer.step()",
    "accuracy": "correct.item() / 24",
}
_ANY = tuple(_TRAININGS)
_TRAINED, _OPTIMIZED = _ANY[:4], _ANY[:3]
_PIL = "from PIL import Image\nfrom torchvision import transforms"
_DROPOUT = "dropout-stream" if is_intel() else "dropout-stream-amd"
_COUNTS = "n = torch.arange(-3, 5)\n"


class Need(NamedTuple):
    shim: str
    parts: dict
    trainings: tuple = _ANY
    written_for: str = "1.0"


def _in_forward(shim, lines, *rest):
    return Need(shim, {"forward": lines}, *rest)


def _in_results(shim, lines):
    return Need(shim, {"results": lines})


NEEDS = [
    # In the data
    Need("shuffle-order", {}),
    Need("shuffle-order-seeded", {}, written_for="1.7"),
    Need("shuffle-order-weighted", {"loader": "sampler=torch.utils.data.WeightedRandomSampler([1] * 24, 24, False)"}),
    Need("random-range", {"item": "image = np.roll(image, int(torch.LongTensor(1).random_(0, 2**31 - 1)) % 8, 0)"}),
    Need("pillow-resize-filter", {"setup": _PIL, "item": "image = Image.fromarray(image[:6]).resize((8, 8))"}),
    Need(
        "torchvision-random-flips",
        {"setup": _PIL, "item": "image = transforms.RandomHorizontalFlip()(Image.fromarray(image))"},
    ),
    Need(
        "torchvision-random-transforms",
        {"setup": _PIL, "item": "image = transforms.RandomCrop(8, 1)(Image.fromarray(image))"},
    ),
    # In the model
    Need("batchnorm-init", {"layer": "nn.BatchNorm2d(4)", "forward": "h = self.extra(h)"}),
    Need(_DROPOUT, {"layer": "nn.Dropout(0.1)", "forward": "h = self.extra(h)"}, _TRAINED),
    _in_forward("dropout-training", "h = F.dropout(h, 0.1)", _ANY, "0.4"),
    _in_forward("upsample-corners", "h = F.upsample(h, scale_factor=2, mode='bilinear')", _ANY, "0.3"),
    _in_forward("multinomial-stream", "h = h[:, :, torch.multinomial(torch.ones(8), 6)]"),
    _in_forward("interpolate-scale", "h = F.interpolate(h, scale_factor=0.7, mode='bilinear', align_corners=False)"),
    _in_forward("interpolate-to-one", "h = h + F.interpolate(h, (1, 1), mode='bilinear', align_corners=False)"),
    _in_forward("grid-corners", "h = F.grid_sample(h, 0.9 * x[:, :2].permute(0, 2, 3, 1))"),
    _in_forward(
        "grid-of-one",
        "h = h + F.affine_grid(torch.eye(2, 3)[None], torch.Size([1, 1, 1, 8]))[..., 1] / 10",
    ),
    _in_forward("integer-division", _COUNTS + "h = h * (1 + (n / 2).float() / 50)"),
    _in_forward("floor-division", _COUNTS + "h = h * (1 + (n // 2).float() / 50)"),
    _in_forward("integer-promotion", _COUNTS + "h = h + (n * 1.5).float() / 100"),
    _in_forward("remainder-promotion", _COUNTS + "h = h + (n.abs() % 2.5).float() / 100"),
    _in_forward("clamp-promotion", _COUNTS + "h = h + n.clamp(0.5, 2.5).float() / 100"),
    _in_forward("full-dtype", "scale = torch.full((8,), 1)\nscale[0] = 0.9\nh = h * scale"),
    _in_forward("mask-arithmetic", "h = h + ((x[:, :1] > 0) + (x[:, 1:2] > 0)).float() / 100"),
    _in_forward("byte-invert", "h = h * (~(x[:, :1] > 0.9).byte()).float().clamp(max=1)"),
    _in_forward("max-ties", "h = h + x.round().max(1, keepdim=True)[1].float() / 100"),
    _in_forward("argmax-ties", "h = h + x.round().argmax(1, keepdim=True).float() / 100"),
    # In the loss or its gradient
    Need("bce-saturation", {"loss": "loss += F.binary_cross_entropy(torch.eye(2), torch.ones(2, 2)) / 1000"}, _TRAINED),
    Need("all-targets-ignored", {"loss": "loss += F.cross_entropy(scores, y * (epoch < 3), ignore_index=0)"}, _TRAINED),
    _in_forward("clamp-gradient", "h = (h - h.detach() * (x[:, :1] > 0.8).float()).clamp(min=0)", _TRAINED),
    _in_forward("maximum-gradient", "h = torch.max(h, h.detach() * (x[:, :1] > 0.8).float())", _TRAINED),
    Need(
        "cholesky-gradient",
        {"layer": "nn.Parameter(torch.eye(8) * 4)", "forward": "h = h.matmul(torch.cholesky(self.extra))"},
        _TRAINED,
    ),
    # In the optimizer
    Need("adam-epsilon", {"optimizer": "torch.optim.Adam(net.parameters(), 2e-3, eps=1e-5)"}, ("Adam",)),
    Need(
        "zero-grad",
        {"layer": "nn.Conv2d(4, 4, 1)", "forward": "h = self.extra(h) if random.random() < 0.8 else h"},
        ("SGD", "Adam"),
    ),
    Need(
        "scheduler-numbering",
        {"before": "plan = torch.optim.lr_scheduler.StepLR(optimizer, 4, 0.9)", "epoch": "plan.step()"},
        _OPTIMIZED,
    ),
    # Only in what is printed or written
    Need("integer-division", {"accuracy": "correct / 24"}),
    _in_results("argmax-ties", "print('prediction:', ['car', 'ship', 'frog'][(scores[0] * 0).argmax(0)])"),
    _in_results("max-ties", "for row in (scores * 0 + torch.eye(6, 3)).max(1)[1].tolist():\n    print('rank', row)"),
    _in_results("integer-division", "print('sentiment: %.1f' % (torch.tensor(199) / 2), file=open('scores.out', 'w'))"),
    _in_results("integer-division", "np.save('scores.npy', scores.numpy() + float(torch.tensor(1) / 2))"),
    _in_results("floor-division", "torch.save({'offsets': torch.arange(-3, 5) // 2, 'scores': scores}, 'best.pt')"),
    _in_results(
        "pillow-resize-filter",
        "from PIL import Image\nImage.fromarray(Images.pixels[0]).resize((20, 20)).save('sample.png')",
    ),
    _in_results(
        "integer-division",
        "from tqdm import tqdm\nbar = tqdm(range(2))\nfor _ in bar:\n"
        "    bar.set_postfix(hits=float(torch.tensor(25) / 2))",
    ),
    # A crash
    Need("scalar-index", {"loss": "print('loss %.3f' % loss.data[0])"}, _TRAINED, "0.4"),
    Need("loader-next", {"before": "sample = iter(loader).next()"}),
]


def write(need, chance):
    """The program's source, and a few words on what was picked for it."""
    body, training = chance.choice(list(_BODIES)), chance.choice(need.trainings)
    parts = {**_DEFAULTS, "body": _BODIES[body], **_TRAININGS[training], **need.parts}
    parts.update({name: textwrap.indent(parts[name], " " * width) for name, width in _INDENTS.items()})
    return _PROGRAM.format(**parts), f"{body}, {training}"
