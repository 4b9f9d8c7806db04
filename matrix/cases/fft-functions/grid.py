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


for dtype, shape in [(torch.float32, (6,)), (torch.float64, (2, 5)), (torch.float32, (2, 3, 5, 4))]:  # noqa: B007 (`draw` reads it)
    for ndim in range(1, min(len(shape), 3) + 1):
        for normalized in (False, True):
            pairs = draw(*shape, 2).requires_grad_()
            for transform in (torch.fft, torch.ifft):
                out = transform(pairs, ndim, normalized)
                show("complex", out, *gradients(out, pairs))
            for onesided in (True, False):
                real = draw(*shape).requires_grad_()
                spectrum = torch.rfft(real, ndim, normalized=normalized, onesided=onesided)
                show("rfft", spectrum.view(-1, 2), *gradients(spectrum, real))
                spectrum = (spectrum.detach() * 2).requires_grad_()
                back = torch.irfft(spectrum, ndim, normalized, onesided, signal_sizes=shape[-ndim:])
                show("irfft", back.view(shape), *gradients(back, spectrum))
                if ndim == 1:
                    show("guessed size", torch.irfft(spectrum, 1, normalized, onesided))
