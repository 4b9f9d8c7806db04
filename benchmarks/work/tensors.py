"""Loops of small tensor operations, and a small network's training."""

import torch
from torch import nn

torch.set_num_threads(1)


def rnn_cell():
    gates, readout = nn.Linear(64, 128), nn.Linear(32, 32)
    hidden = cell = torch.zeros(4, 32)
    for word in torch.rand(1500, 4, 32):
        forget, keep, show, new = gates(torch.cat([word, hidden], 1)).chunk(4, 1)
        cell = torch.sigmoid(forget) * cell + torch.sigmoid(keep) * torch.tanh(new)
        hidden = readout(torch.sigmoid(show) * torch.tanh(cell))


def beam_search(width=4, words=200):
    embed, output = nn.Embedding(words, 32), nn.Linear(32, words)
    with torch.no_grad():
        last, totals = torch.zeros(width, dtype=torch.long), torch.zeros(width)
        for _ in range(1500):
            scores = nn.functional.log_softmax(output(embed(last)), 1) + totals.unsqueeze(1)
            totals, best = scores.view(-1).topk(width)
            beams = best // words
            last = best - beams * words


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
