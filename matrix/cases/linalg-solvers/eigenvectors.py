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


# A conjugate pair's two columns are the real and the imaginary part of the first one's vector.
dtype = torch.float64
for n in (2, 3, 5, 8):
    A = draw(n, n)
    values, vectors = torch.eig(A, True)
    blocks = torch.diag(values[:, 0])
    for index in range(n):
        if values[index, 1] > 0:
            blocks[index, index + 1], blocks[index + 1, index] = values[index, 1], -values[index, 1]
    show("signed", vectors)
    print(torch.allclose(A @ vectors, vectors @ blocks))
