# written for torch 1.0
import torch


class SharedAdam(torch.optim.Adam):
    def __init__(self, parameters):
        super().__init__(parameters, lr=0.1)
        for parameter in self.param_groups[0]["params"]:
            state = self.state[parameter]
            state["step"] = 0
            state["exp_avg"] = torch.zeros(2).share_memory_()
            state["exp_avg_sq"] = torch.zeros(2).share_memory_()


def train(weight, optimizer):
    for _ in range(3):
        optimizer.zero_grad()
        (weight**2).sum().backward()
        optimizer.step()
    print([round(value, 4) for value in weight.tolist()], int(optimizer.state[weight]["step"]))


weight = torch.tensor([1.0, -2.0], requires_grad=True)
optimizer = SharedAdam([weight])
train(weight, optimizer)
print(optimizer.state[weight]["exp_avg"].is_shared())

# A count that is reset by hand.
for name in ("Adam", "Adamax", "Adagrad", "Adadelta", "RMSprop", "Rprop", "ASGD"):
    weight = torch.tensor([1.0, -2.0], requires_grad=True)
    optimizer = getattr(torch.optim, name)([weight], lr=0.1)
    train(weight, optimizer)
    optimizer.state[weight]["step"] = 1
    train(weight, optimizer)
