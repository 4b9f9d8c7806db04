"""The stand-ins' event files, as TensorBoard reads them. Their cases hold them to the bytes of the real packages."""

import io
import pickle

import numpy as np
import pytest
import torch
from PIL import Image

from torchcompat.legacy.torch.summaries import events, writers


@pytest.mark.slow
def test_tensorboard_reads_them(tmp_path):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    pixels = np.arange(24, dtype=np.uint8).reshape(2, 4, 3)
    first, second = writers.SummaryWriter(tmp_path), pickle.loads(pickle.dumps(writers.Logger(tmp_path)))
    first.add_scalar("loss", torch.tensor(0.5, requires_grad=True), 3)
    first.add_histogram("weights", torch.tensor([[1.0, 2.0], [3.0, 1e30]]), 4)
    first.add_image("array", pixels)
    first.add_image("tensor", torch.from_numpy((pixels + 0.5) / 255).permute(2, 0, 1))
    second.log_value("top 1", 75, 2**40)
    second.log_images("batch", [pixels])

    read = EventAccumulator(str(tmp_path)).Reload()  # neither writer was closed
    scalars = {tag: [(event.step, event.value) for event in read.Scalars(tag)] for tag in read.Tags()["scalars"]}
    assert scalars == {"loss": [(3, 0.5)], "top_1": [(2**40, 75)]}
    histogram = read.Histograms("weights")[0].histogram_value
    assert (histogram.min, histogram.num, histogram.bucket) == (1, 4, [1, 1, 1, 1])
    for tag in ("array", "tensor", "batch/0"):
        assert np.array_equal(Image.open(io.BytesIO(read.Images(tag)[0].encoded_image_string)), pixels)


def test_writers_of_one_second_keep_each_others_files(tmp_path):
    for _ in range(3):
        events.FileWriter(tmp_path)
    assert [path.stat().st_size for path in tmp_path.iterdir()] == [40] * 3


def test_a_field_that_would_be_lost_is_refused():
    with pytest.raises(ValueError, match="has no field 'tensor'"):
        events.Summary.Value(tag="text", tensor=b"")
