# written for torch 1.2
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


for dtype, n in [(torch.float32, 1), (torch.float32, 3), (torch.float64, 4), (torch.float64, 7)]:
    for b_batch, a_batch in [((), ()), ((2,), (2,)), ((), (2,)), ((2, 1), (3,))]:
        A = (draw(*a_batch, n, n) + 3 * torch.eye(n, dtype=dtype)).requires_grad_()
        b = draw(*b_batch, n, n).requires_grad_()
        result = torch.solve(b, A)
        show("solve", result.solution, result.LU, *gradients(result[0], A, b))
    show("as many matrices as rows", torch.solve(draw(n, n), draw(n, n, n) + 3 * torch.eye(n, dtype=dtype))[0])
    A = draw(n, n)
    show("method", draw(n, 1).solve(A)[0])
    out = torch.empty(0, dtype=dtype), torch.empty(0, dtype=dtype)
    print(torch.solve(A, A, out=out).solution is out[0])
