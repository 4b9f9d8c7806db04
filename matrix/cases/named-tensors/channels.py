# written for torch 1.4
import torch

torch.ones(2, 3).refine_names("N", "C").sum("C")
