# written for torch 0.3
import torch
from torch.utils.data import TensorDataset

data = TensorDataset(data_tensor=torch.zeros(2, 1), target_tensor=torch.ones(2))
print(data.data_tensor.tolist(), data.target_tensor.tolist(), len(data))
print(len(TensorDataset(torch.zeros(2), target_tensor=torch.ones(2))[0]))
