"""Fourier transforms from before complex tensors: a last dimension of two holds the real and the imaginary part."""

from typing import Any, Dict, List, Optional, Sequence

import torch

from torchcompat import effects
from torchcompat._typing import Function
from torchcompat.legacy.torch._inspect import is_readable
from torchcompat.legacy.torch._wrappers import as_wrapper

_ROUNDING = 1e-4


def _options(signal: Any, signal_ndim: int, normalized: bool) -> Dict[str, Any]:
    if not 1 <= signal_ndim <= min(3, signal.dim()):
        raise RuntimeError(f"signal_ndim must be 1, 2 or 3 and fit a signal of {list(signal.shape)}, not {signal_ndim}")
    return {"dim": tuple(range(-signal_ndim, 0)), "norm": "ortho" if normalized else "backward"}


def _as_complex(pairs: Any) -> Any:
    if pairs.dim() == 0 or pairs.size(-1) != 2:
        raise RuntimeError(f"expected a last dimension of 2 for real and imaginary parts, got {list(pairs.shape)}")
    return torch.complex(pairs[..., 0], pairs[..., 1])


def _as_pairs(spectrum: Any) -> Any:
    return torch.stack([spectrum.real, spectrum.imag], -1).contiguous()


def fft(input: Any, signal_ndim: int, normalized: bool = False) -> Any:
    signal = _as_complex(input)
    return _as_pairs(torch.fft.fftn(signal, **_options(signal, signal_ndim, normalized)))


def ifft(input: Any, signal_ndim: int, normalized: bool = False) -> Any:
    spectrum = _as_complex(input)
    return _as_pairs(torch.fft.ifftn(spectrum, **_options(spectrum, signal_ndim, normalized)))


def rfft(input: Any, signal_ndim: int, normalized: bool = False, onesided: bool = True) -> Any:
    transform = torch.fft.rfftn if onesided else torch.fft.fftn
    return _as_pairs(transform(input, **_options(input, signal_ndim, normalized)))


def irfft(
    input: Any,
    signal_ndim: int,
    normalized: bool = False,
    onesided: bool = True,
    signal_sizes: Optional[Sequence[int]] = None,
) -> Any:
    spectrum = _as_complex(input)
    options = _options(spectrum, signal_ndim, normalized)
    sizes = _signal_sizes(list(spectrum.shape[-signal_ndim:]), onesided, list(signal_sizes or ()))
    signal = torch.fft.irfftn(spectrum, sizes, **options)
    if signal_ndim > 1 and is_readable(spectrum) and not _is_of_real_signal(spectrum.detach(), sizes):
        effects.warn_inexact("no real signal has this spectrum, and its old irfft depended on the processor")
    if signal.requires_grad and not onesided:
        # The values came from half of the spectrum, yet the gradient was that of the whole.
        whole = torch.fft.ifftn(spectrum, **options).real
        signal = signal.detach() + (whole - whole.detach())
    return signal.contiguous()


def _is_of_real_signal(spectrum: Any, sizes: List[int]) -> bool:
    """Only the columns that mirror themselves can contradict it; the others' mirrors are never read."""
    columns = spectrum[..., [0] if sizes[-1] % 2 else [0, sizes[-1] // 2]]
    imaginary = torch.fft.ifftn(columns, dim=tuple(range(-len(sizes), -1))).imag
    return not bool(imaginary.norm() > _ROUNDING * spectrum.abs().norm() / torch.Size(sizes[:-1]).numel() ** 0.5)


def _signal_sizes(stored: List[int], onesided: bool, asked: List[int]) -> List[int]:
    lengths = [2 * stored[-1] - 1, 2 * stored[-1] - 2] if onesided else stored[-1:]
    possible = [[*stored[:-1], length] for length in lengths]
    if asked and asked not in possible:
        raise RuntimeError(f"signal_sizes {asked} do not fit a spectrum of {stored} with onesided={onesided}")
    return asked or possible[0]


def stft(original: Function, input: Any, *args: Any, **kwargs: Any) -> Any:
    names = ("n_fft", "hop_length", "win_length", "window", "center", "pad_mode", "normalized", "onesided")
    given = dict(zip((*names, "return_complex"), args), **kwargs)
    window = given.get("window")
    if given.get("return_complex") is not None or input.is_complex() or (window is not None and window.is_complex()):
        return original(input, *args, **kwargs)
    effects.note("stft-pairs")
    return _as_pairs(original(input, **{**given, "return_complex": True}))


def istft(original: Function, input: Any, *args: Any, **kwargs: Any) -> Any:
    if isinstance(input, torch.Tensor) and not input.is_complex():
        effects.note("stft-pairs")
        input = _as_complex(input)
    return original(input, *args, **kwargs)


fft_instead = as_wrapper("fft-functions", fft)
ifft_instead = as_wrapper("fft-functions", ifft)
rfft_instead = as_wrapper("fft-functions", rfft)
irfft_instead = as_wrapper("fft-functions", irfft)
