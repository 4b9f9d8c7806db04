# written for torch 1.0
import torch


@torch.jit.script
def shifted(x):
    return x + 1


class Gain(torch.jit.ScriptModule):
    @torch.jit.script_method
    def forward(self, x):
        return shifted(x) * 2


x = torch.tensor([1.0, -2.0])
torch.jit.save(torch.jit.trace(torch.nn.ReLU(), x), "traced.pt")
print(shifted(x).tolist(), Gain()(x).tolist(), torch.jit.load("traced.pt")(x).tolist())
