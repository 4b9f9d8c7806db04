# written for torch 1.7
import torch

model = torch.nn.Sequential(torch.nn.Dropout())
model.train(0)
print(bool(model[0].training), bool(model.train(mode=1).training), model.train(False).training, model.train().training)
