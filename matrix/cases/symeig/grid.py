# written for torch 1.4
import numpy as np
import torch

random = np.random.RandomState(0)


def draw(*shape):
    return torch.from_numpy(random.randn(*shape)).to(dtype)


def show(label, *tensors):
    """Shapes, types, and sums with weights that tell every position apart."""
    for tensor in tensors:
        flat = tensor.detach().double().reshape(-1).numpy()
        sums = ["%.4f" % flat.dot(wave(np.arange(1, len(flat) + 1))) for wave in (np.sin, np.cos)]
        label += " %s %s %s" % (list(tensor.shape), str(tensor.dtype)[6:], " ".join(sums))
    print(label)


def gradients(output, *inputs):
    return torch.autograd.grad((output * draw(*output.shape)).sum(), inputs)


for dtype, shape in [  # noqa: B007 (`draw` reads it)
    (torch.float32, (1, 1)),
    (torch.float32, (3, 3)),
    (torch.float64, (6, 6)),
    (torch.float64, (2, 4, 4)),
]:
    for upper in (True, False):
        A = draw(*shape).requires_grad_()
        result = torch.symeig(A, True, upper)
        show("symeig", result.eigenvalues, result.eigenvectors, *gradients(result[1] ** 2 * result[0].unsqueeze(-2), A))
        show("values", *A.detach().symeig(upper=upper))
out = torch.empty(0, dtype=dtype), torch.empty(0, dtype=dtype)
torch.symeig(draw(3, 3), eigenvectors=True, out=out)
show("out", *out)
