"""Loops of small tensor operations, and a small network's training."""

import functools

import torch
from torch import nn

torch.set_num_threads(1)


def rnn_cell():
    gates, readout = nn.Linear(64, 128), nn.Linear(32, 32)
    hidden = cell = torch.zeros(4, 32)
    for word in torch.rand(300, 4, 32):
        forget, keep, show, new = gates(torch.cat([word, hidden], 1)).chunk(4, 1)
        cell = torch.sigmoid(forget) * cell + torch.sigmoid(keep) * torch.tanh(new)
        hidden = readout(torch.sigmoid(show) * torch.tanh(cell))


def beam_search(first_words=(0, 1, 2, 3), words=200):
    embed, output = nn.Embedding(words, 32), nn.Linear(32, words)
    width = len(first_words)
    with torch.no_grad():
        last, totals = torch.tensor(first_words), torch.zeros(width)
        for _ in range(300):
            scores = nn.functional.log_softmax(output(embed(last)), 1) + totals.unsqueeze(1)
            totals, best = scores.view(-1).topk(width)
            beams = best // words
            last = best - beams * words


def tied_beams():
    beam_search((0, 0, 0, 0))


def training():
    net = nn.Sequential(nn.Conv2d(3, 16, 3), nn.ReLU(), nn.Conv2d(16, 16, 3), nn.ReLU(), nn.AdaptiveAvgPool2d(1))
    optimizer = torch.optim.SGD(net.parameters(), 0.01, 0.9)
    data = torch.utils.data.TensorDataset(torch.rand(640, 3, 32, 32), torch.arange(640) % 16)
    total = correct = 0
    for images, labels in torch.utils.data.DataLoader(data, 32, shuffle=True):
        optimizer.zero_grad()
        scores = net(images * 2 - 1).view(len(images), -1)
        loss = nn.functional.cross_entropy(scores, labels)
        loss.backward()
        optimizer.step()
        total += loss.item() / len(data)
        correct += (scores.max(1)[1] == labels).sum().item()


@functools.lru_cache(maxsize=None)
def _scores(*shape, floor=None):
    values = torch.randn(shape, generator=torch.Generator().manual_seed(0))
    return values if floor is None else values.clamp(min=floor)


def _max(scores, times):
    for _ in range(times):
        scores.max(-1)


def max_of_few():
    _max(_scores(4, 10), 1000)


def max_of_many():
    _max(_scores(32, 128, 256), 5)


def max_with_ties():
    _max(_scores(32, 128, 256, floor=2.5), 5)
