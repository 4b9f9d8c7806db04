"""The summaries of DMLC's `tensorboard` 1.0.0a, whose name Google took over, and those of `tensorboard_logger`."""

import collections
import io
import re
from typing import Any, Dict, Iterable, List, Optional, Tuple

import numpy as np

from torchcompat.legacy.torch.summaries.events import FileWriter, HistogramProto, Summary


def _array(values: Any) -> Any:
    return np.asarray(values.detach().cpu() if hasattr(values, "detach") else values)


def _summary(name: str, **content: Any) -> Summary:
    return Summary([Summary.Value(tag=re.sub(r"[^-/\w.]", "_", name).lstrip("/"), **content)])


def _histogram(values: Any, limits: Any, counts: Any) -> HistogramProto:
    sums = {"num": values.size, "sum": values.sum(), "sum_squares": (values**2).sum()}
    return HistogramProto(limits, counts, min=values.min(), max=values.max(), **sums)


def _png(picture: Any, **fields: Any) -> Summary.Image:
    file = io.BytesIO()
    picture.save(file, "PNG")
    return Summary.Image(height=picture.height, width=picture.width, encoded_image_string=file.getvalue(), **fields)


def scalar(name: str, scalar: Any, collections: Any = None) -> Summary:
    return _summary(name, simple_value=_array(scalar).item())


def histogram(name: str, values: Any, collections: Any = None) -> Summary:
    values = _array(values).astype(float).ravel()
    positive = np.cumprod([1e-12] + [1.1] * 773)  # TensorFlow's buckets, up to 1e20
    limits = np.concatenate([-positive[::-1], [0], positive, [np.finfo(float).max]])
    used, counts = np.unique(np.searchsorted(limits[:-1], values), return_counts=True)
    return _summary(name, histo=_histogram(values, limits[used], counts))


def image(tag: str, tensor: Any) -> Summary:
    """An array of bytes with its channels last; or, as in `tensorboard-pytorch`, a tensor of floats with them first."""
    from PIL import Image

    pixels = _array(tensor)
    if pixels is not tensor and pixels.ndim == 3:
        pixels = pixels.transpose(1, 2, 0)
    pixels = np.atleast_3d(pixels if pixels.dtype == np.uint8 else (pixels * 255).astype(np.uint8))
    channels = pixels.shape[2]
    return _summary(tag, image=_png(Image.fromarray(pixels[..., 0] if channels == 1 else pixels), colorspace=channels))


class SummaryWriter:
    def __init__(self, log_dir: Any) -> None:
        self.file_writer = FileWriter(log_dir)

    def add_scalar(self, name: str, scalar_value: Any, global_step: Any = None) -> None:
        self.file_writer.add_summary(scalar(name, scalar_value), global_step)

    def add_histogram(self, name: str, values: Any, global_step: Any = None) -> None:
        self.file_writer.add_summary(histogram(name, values), global_step)

    def add_image(self, tag: str, img_tensor: Any, global_step: Any = None) -> None:
        self.file_writer.add_summary(image(tag, img_tensor), global_step)

    def close(self) -> None:
        self.file_writer.close()


class Logger:
    def __init__(self, logdir: Any, flush_secs: float = 2, is_dummy: bool = False, dummy_time: Any = None) -> None:
        self.logdir, self.flush_secs, self.is_dummy = logdir, flush_secs, is_dummy
        self.dummy_log: Dict[str, List[Tuple[Any, Any]]] = collections.defaultdict(list)
        self._file = None if is_dummy else FileWriter(logdir)
        self._tags: Dict[str, str] = {}

    def log_value(self, name: str, value: Any, step: Any = None) -> None:
        self._log(name, float(value), step, {"": {"simple_value": value}})

    def log_histogram(self, name: str, value: Any, step: Any = None) -> None:
        if isinstance(value, tuple):
            edges, counts = value
            made = HistogramProto(edges[1:], counts, min=min(edges), max=max(edges))
        else:
            counts, edges = np.histogram(_array(value))
            made = _histogram(_array(value), edges[1:], counts)
        self._log(name, value, step, {"": {"histo": made}})

    def log_images(self, name: str, images: Iterable[Any], step: Any = None) -> None:
        from torchcompat.legacy.scipy.misc import toimage

        pictures = (_png(toimage(_array(each))) for each in images)
        self._log(name, images, step, {f"/{index}": {"image": picture} for index, picture in enumerate(pictures)})

    def _log(self, name: str, value: Any, step: Any, contents: Dict[str, Dict[str, Any]]) -> None:
        """`contents` has the fields of each value, by what follows the tag."""
        tag = self._tag(name)
        if self._file is None:
            self.dummy_log[tag].append((step, value))
        else:
            values = (Summary.Value(tag=tag + suffix, **fields) for suffix, fields in contents.items())
            self._file.add_summary(Summary(values), step)

    def _tag(self, name: str) -> str:
        """The name in TensorFlow's alphabet, with a number if another name has the same spelling there."""
        if name not in self._tags:
            stem = "_".join(re.findall(r"(?a)[-\w./]+", re.sub(r"^(?![A-Za-z0-9.])", ".", name)))
            candidates = (f"{stem}/{count}" if count else stem for count in range(len(self._tags) + 1))
            self._tags[name] = next(tag for tag in candidates if tag not in self._tags.values())
        return self._tags[name]


class DefaultLogger:
    """The functions of the module `tensorboard_logger`."""

    _logger: Optional[Logger] = None

    def configure(self, logdir: Any, flush_secs: float = 2) -> None:
        if self._logger:
            raise ValueError("the default logger is already configured")
        self._logger = Logger(logdir, flush_secs)

    def log_value(self, name: str, value: Any, step: Any = None) -> None:
        self._configured().log_value(name, value, step)

    def log_histogram(self, name: str, value: Any, step: Any = None) -> None:
        self._configured().log_histogram(name, value, step)

    def log_images(self, name: str, images: Iterable[Any], step: Any = None) -> None:
        self._configured().log_images(name, images, step)

    def _configured(self) -> Logger:
        if self._logger is None:
            raise ValueError("the default logger is not configured; call tensorboard_logger.configure(logdir)")
        return self._logger
