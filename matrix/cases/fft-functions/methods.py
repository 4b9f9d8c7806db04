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


dtype = torch.float32
image = draw(4, 6)
show("real", image.rfft(2), image.t().rfft(signal_ndim=1), image.rfft(2).irfft(2, signal_sizes=(4, 6)))
pairs = draw(2, 3, 4).permute(1, 2, 0)
show("complex", pairs.fft(1), pairs.ifft(2, normalized=True))
