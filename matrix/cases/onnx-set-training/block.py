# written for torch 1.0
import torch
import torch.onnx

model = torch.nn.Sequential(torch.nn.Dropout())
for mode in (False, True, None):
    with torch.onnx.set_training(model, mode):
        inside = model[0].training
    print(inside, model[0].training)
