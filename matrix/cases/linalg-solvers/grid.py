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


for dtype, n in [(torch.float32, 1), (torch.float32, 3), (torch.float64, 4), (torch.float64, 7)]:  # noqa: B007
    for rows in (n, n + 3, 1):
        result = torch.lstsq(draw(rows, 2), draw(rows, n))
        show("lstsq", result.solution, result.QR)
    A = draw(n, n)
    result = torch.eig(A, eigenvectors=True)
    show("eig", result.eigenvalues, result.eigenvectors.abs(), *A.eig())
    show("method", draw(n).lstsq(A)[0])
    low = draw(n + 2, n) @ draw(n, n + 2)
    show(
        "rank",
        torch.matrix_rank(low),
        torch.matrix_rank(low, tol=2.0),
        torch.matrix_rank(low @ low.t(), 1e-3, symmetric=True),
    )
