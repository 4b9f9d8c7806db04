# written for torch 1.0
import torch
from torch import nn

for name in ("SGD", "Adam", "RMSprop"):
    torch.manual_seed(0)
    generator, critic = nn.Linear(2, 2), nn.Sequential(nn.Linear(2, 3), nn.Tanh(), nn.Linear(3, 1))
    optimizer = getattr(torch.optim, name)(critic.parameters(), lr=0.1)
    for _ in range(2):
        optimizer.zero_grad()
        score = critic(generator(torch.ones(3, 2))).mean()
        score.backward(retain_graph=True)
        optimizer.step()
        (-score).backward()
        print(round(score.item(), 4), [round(value, 4) for value in generator.bias.grad.tolist()])

# An edit by hand was refused then too.
score = critic(generator(torch.ones(3, 2))).mean()
with torch.no_grad():
    critic[2].weight.mul_(2)
optimizer.step()
try:
    score.backward()
except RuntimeError:
    print("refused")
