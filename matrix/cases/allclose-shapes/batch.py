# written for torch 1.0
import torch
import torch.testing

torch.testing.assert_allclose(torch.ones(2, 2), torch.ones(1, 2))
torch.testing.assert_allclose(torch.ones(2, 2), 1.0)
try:
    torch.testing.assert_allclose(torch.eye(2), torch.ones(2))
except AssertionError:
    print("other values still fail")
