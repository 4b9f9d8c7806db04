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


# A learned filter makes spectra that no real signal has. In two dimensions the result depended on the processor.
dtype = torch.float64
for sizes in [(6,), (7,)]:
    for onesided in (True, False):
        spectrum = draw(2, *sizes[:-1], sizes[-1] // 2 + 1 if onesided else sizes[-1], 2).requires_grad_()
        signal = torch.irfft(spectrum, len(sizes), onesided=onesided, signal_sizes=sizes)
        show("onesided=%s" % onesided, signal, *gradients(signal, spectrum))
