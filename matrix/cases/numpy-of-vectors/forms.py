# written for torch 1.0
import numpy as np
import torch

values = [torch.ones(1), torch.zeros(1)]
print(np.array(values).tolist(), np.array(values).dtype, np.asarray([values]).shape, np.array([torch.ones(1, 1)]).shape)
print(np.array(values[0]).shape, np.array([value.numpy() for value in values]).shape, np.array([]).shape)
