# written for torch 1.0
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


for dtype, n in [(torch.float32, 2), (torch.float64, 5)]:  # noqa: B007 (`draw` reads it)
    A = draw(n, n).requires_grad_()
    for values, vectors in [torch.symeig(A, eigenvectors=True), A.symeig(True, False)]:
        show("symeig", values, *gradients(vectors**2 * values, A))
