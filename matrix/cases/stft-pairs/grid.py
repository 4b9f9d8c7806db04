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


for dtype in (torch.float32, torch.float64):
    for shape in [(40,), (2, 33)]:
        wave = draw(*shape).requires_grad_()
        window = torch.hann_window(6, dtype=dtype)
        for out in [
            torch.stft(wave, 8),
            torch.stft(wave, 8, 3, 6, window, False),
            torch.stft(wave, n_fft=7, hop_length=4, pad_mode="constant", normalized=True),
            wave.stft(8, win_length=6, window=window, onesided=False),
        ]:
            show("stft", out, *gradients(out, wave))
