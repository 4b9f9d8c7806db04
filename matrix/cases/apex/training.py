# written for torch 1.4
# recorded with the Python part of apex 8a1ed9e8, its checks for CUDA turned into checks for the CPU
import torch
from apex.parallel import convert_syncbn_model
from apex.parallel.LARC import LARC
from torch import nn

from apex import amp


def show(model):
    print([round(value, 4) for each in model.state_dict().values() for value in each.double().view(-1).tolist()])


def train(wrap=lambda optimizer: optimizer, factors=(1, 1, 1, 1), delays=False, **options):
    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(3, 2), nn.Tanh(), nn.Linear(2, 1))
    optimizer = wrap(torch.optim.SGD(model.parameters(), 0.1, momentum=0.9, weight_decay=0.01))
    model, optimizer = amp.initialize(model, optimizer, opt_level="O0", verbosity=0, **options)
    for step, factor in enumerate(factors):
        inputs = torch.arange(12.0).view(4, 3).add(step).sin()
        loss = model(inputs.double() if options.get("enabled", True) else inputs).pow(2).mean() * factor
        with amp.scale_loss(loss, optimizer, delay_unscale=delays and step % 2 == 0) as scaled:
            scaled.backward()
        if step % 2:
            norm = nn.utils.clip_grad_norm_(amp.master_params(optimizer), 0.5)
            print(round(float(norm), 4) if float(norm) < 1e9 else "overflow", end=" ")
            optimizer.step()
            optimizer.zero_grad()
    show(model)
    print(options.get("enabled", True) and dict(amp.state_dict()))


train(enabled=False)
train()
train(loss_scale=128, delays=True)
train(loss_scale="dynamic", factors=(1, 1, 1e38, 1, 1e38, 1e38, 1, 1))
train(LARC)
train(lambda optimizer: LARC(optimizer, 0.5, clip=False), loss_scale="dynamic", max_loss_scale=4.0)

model = convert_syncbn_model(nn.Sequential(nn.BatchNorm2d(2, momentum=0.5), nn.InstanceNorm2d(2)))
print([type(layer).__name__ for layer in model], list(model.state_dict()))
