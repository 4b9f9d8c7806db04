"""librosa's defaults and names."""

from typing import Any

import librosa
import numpy as np

from torchcompat import effects
from torchcompat._typing import Function

_KAISER = ("kaiser_best", "kaiser_fast")


def mfcc(original: Function, *args: Any, **kwargs: Any) -> Any:
    if "pad_mode" not in kwargs and (args[2] if args[2:] else kwargs.get("S")) is None:
        effects.note("librosa-padding")
        kwargs["pad_mode"] = "reflect"
    return original(*args, **kwargs)


def mel(original: Function, *args: Any, **kwargs: Any) -> Any:
    if (args[6] if args[6:] else kwargs.get("norm")) == 1:
        effects.note("librosa-mel-norm")
        if args[6:]:
            return original(*args[:6], "slaney", *args[7:], **kwargs)
        kwargs["norm"] = "slaney"
    return original(*args, **kwargs)


def load(original: Function, path: Any, *args: Any, **kwargs: Any) -> Any:
    options = {**dict(zip(("sr", "mono", "offset", "duration", "dtype", "res_type"), args)), **kwargs}
    rate, name = options.pop("sr", 22050), options.pop("res_type", _KAISER[0])
    if rate is None or name not in _KAISER:
        return original(path, *args, **kwargs)
    wave, native = original(path, sr=None, **options)
    return _resampled(wave, native, rate, name), rate


def resample(original: Function, y: Any, *args: Any, **kwargs: Any) -> Any:
    options = {**dict(zip(("orig_sr", "target_sr", "res_type", "fix", "scale"), args)), **kwargs}
    if options.get("res_type", _KAISER[0]) not in _KAISER or "axis" in options:
        return original(y, *args, **kwargs)
    librosa.util.valid_audio(np.ravel(y))
    return _resampled(y, **options)


def _resampled(
    y: Any, orig_sr: Any, target_sr: Any, res_type: str = _KAISER[0], fix: bool = True, scale: bool = False, **pad: Any
) -> Any:
    if orig_sr == target_sr:
        return y
    from torchcompat.legacy import _kaiser  # numba is slow to import

    effects.note("librosa-resampling")
    ratio = target_sr / orig_sr
    wave = _kaiser.resample(y, ratio, res_type)
    if fix:
        wave = librosa.util.fix_length(wave, size=int(np.ceil(y.shape[-1] * ratio)), **pad)
    return wave / ratio**0.5 if scale else wave


def write_wav(path: Any, y: Any, sr: int, norm: bool = False) -> None:
    from scipy.io import wavfile

    if norm and y.dtype.kind == "f":
        y = librosa.util.normalize(y, norm=np.inf, axis=None)
    wavfile.write(path, sr, y.T if y.ndim > 1 and len(y) == 2 else y)


def rmse(
    y: Any = None,
    S: Any = None,
    frame_length: int = 2048,
    hop_length: int = 512,
    center: bool = True,
    pad_mode: str = "reflect",
) -> Any:
    """Of a spectrogram it was the plain mean over the bins, with none of today's scaling."""
    if y is None:
        return np.sqrt(np.mean(np.abs(S) ** 2, axis=0, keepdims=True))
    options = {"frame_length": frame_length, "hop_length": hop_length, "center": center, "pad_mode": pad_mode}
    return librosa.feature.rms(y=librosa.to_mono(y), **options)


def waveplot(
    y: Any, sr: int = 22050, max_points: Any = None, x_axis: str = "time", max_sr: Any = None, **rest: Any
) -> Any:
    return librosa.display.waveshow(y, sr=sr, axis=x_axis, **rest)
