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


for dtype in (torch.float32, torch.float64):
    for shape in [(1, 1), (4, 4), (2, 3, 3)]:
        A = (draw(*shape) + 9 * torch.eye(shape[-1], dtype=dtype)).requires_grad_()
        for factor in [torch.cholesky(A), torch.cholesky(A, True), A.cholesky(upper=True)]:
            show("cholesky", factor, *gradients(factor, A))
    for shape in [(3, 3), (5, 2), (2, 5), (2, 4, 3)]:
        A = draw(*shape)
        show("qr", torch.qr(A).Q, A.qr().R, *torch.qr(A, some=False))
    A = draw(5, 3).requires_grad_()
    show("gradient", *gradients(torch.qr(A)[0], A), *gradients(torch.qr(A)[1], A))
    out = torch.empty(0, dtype=dtype), torch.empty(0, dtype=dtype)
    torch.qr(A.detach(), out=out)
    show("out", *out, torch.cholesky(torch.eye(2, dtype=dtype), out=torch.empty(2, 2, dtype=dtype)))
