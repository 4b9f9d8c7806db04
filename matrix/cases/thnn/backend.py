# written for torch 1.0
from torch._thnn import type2backend

type2backend["torch.FloatTensor"]
