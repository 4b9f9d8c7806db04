# written for torch 1.0
import torch


def forward(weight):
    features = weight * 2
    features.retain_grad()
    return features


weight = torch.ones(2, requires_grad=True)
with torch.no_grad():
    print(forward(weight).tolist())
features = forward(weight)
features.sum().backward()
print(features.grad.tolist())
