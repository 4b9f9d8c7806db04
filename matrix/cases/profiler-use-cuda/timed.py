# written for torch 1.0
import torch
from torch.autograd import profiler

with profiler.profile(use_cuda=False) as timed:
    torch.ones(2).sigmoid()
print(any("sigmoid" in event.name for event in timed.function_events))
with profiler.profile(enabled=False) as untimed:
    print(untimed)
