# written for torch 1.6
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
    window = torch.hann_window(8, dtype=dtype)
    spectrogram = torch.stft(draw(2, 40), 8, window=window).requires_grad_()
    for out in [torch.istft(spectrogram, 8, window=window), spectrogram.istft(8, 2, 8, window, length=30)]:
        show("istft", out, *gradients(out, spectrogram))
