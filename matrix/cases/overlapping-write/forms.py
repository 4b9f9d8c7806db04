# written for torch 1.0
import torch

stack = torch.arange(8.0).view(1, 4, 2)
stack[:, :-1] = stack[:, 1:]
stack[0, :-2].copy_(stack[0, 2:])
print(stack.tolist())
rewards = torch.arange(5.0)
rewards[:-1] += rewards[1:]
rewards[:2] = rewards[2:4]
print(rewards.tolist())
