# written for torch 1.0
import torch

done = True
print((torch.ones(2) - done).tolist(), (done - torch.zeros(2)).tolist(), 1 - done)
