# written for torch 1.4
# run with: --without version-tests
import torch
import torchvision

empty = torch.ones(0, 2, 3, 5)
if float(torchvision.__version__[:3]) < 0.7:
    from torchvision.ops import _new_empty_tensor
    from torchvision.ops.misc import _output_size

    assert callable(_output_size)  # that of torchvision 0.5 fails on every input
    larger = _new_empty_tensor(empty, [0, 2, 4, 7])
else:
    larger = torch.nn.functional.interpolate(empty, (4, 7))
print(list(larger.shape))
