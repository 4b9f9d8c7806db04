# written for torch 1.8
import torch
from torch.jit import fork, freeze, script, trace_module, wait

x = torch.tensor([1.0, -2.0])
print(wait(fork(torch.neg, x)).tolist())
print(freeze(script(torch.nn.ReLU()).eval())(x).tolist(), trace_module(torch.nn.ReLU(), {"forward": x})(x).tolist())
