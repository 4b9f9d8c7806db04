"""The packages with which projects wrote TensorBoard's event files, before torch did that itself."""

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, Setting, StandIn

_EVENTS = "torchcompat.legacy.torch.summaries.events"
_WRITERS = "torchcompat.legacy.torch.summaries.writers"

RECORDS = (
    Break(
        id="tensorflow-summaries",
        kind=Kind.LOUD,
        since="0",
        summary="logs are written with TensorFlow 1, the first `tensorboard` or `tensorboard_logger`",
        explanation=(
            "None of them runs on today's Python. The project and its old libraries get stand-ins that write the same "
            "event files: `tf.Summary`, `tf.HistogramProto` and `tf.summary.FileWriter`; `tensorboard.FileWriter` and "
            "`tensorboard.summary`; and all of `tensorboard_logger`. For any other use of TensorFlow, install it, and "
            "write `import tensorflow.compat.v1 as tf` and `tf.disable_v2_behavior()`."
        ),
        before="writer = tf.summary.FileWriter(folder)\n"
        'writer.add_summary(tf.Summary(value=[tf.Summary.Value(tag="loss", simple_value=0.5)]), 1)',
        after='from torch.utils.tensorboard import SummaryWriter\nSummaryWriter("runs").add_scalar("loss", 0.5, 1)',
        rules=(
            StandIn("tensorflow", ":tensorflow", is_last_resort=True, is_real="has_code"),
            StandIn("tensorboard", ":tensorboard", is_last_resort=True, is_real="has_code"),
            StandIn("tensorboard_logger", ":tensorboard_logger", is_last_resort=True, is_real="logger_imports"),
            # Where today's releases are installed.
            Missing("tensorflow.Summary", f"{_EVENTS}:Summary"),
            Missing("tensorflow.HistogramProto", f"{_EVENTS}:HistogramProto"),
            Missing("tensorflow._api.v2.summary.FileWriter", f"{_EVENTS}:FileWriter"),
            Missing("tensorboard.FileWriter", f"{_EVENTS}:FileWriter"),
            Missing("tensorboard.SummaryWriter", f"{_WRITERS}:SummaryWriter"),
            Setting("tensorboard.summary", ":restore_summaries"),
        ),
        errors=(
            r"No module named '(tensorflow|tensorboard_logger)'",
            r"from tensorboard import .*\n.*No module named 'tensorboard'",
            r"cannot import name '(File|Summary)Writer' from 'tensorboard'",
            r"module 'tensor(flow|board)[\w.]*' has no attribute '(Summary|HistogramProto|FileWriter)'",
            r"cannot import tensorflow 2\.0 API",
            r"stand-in for tensor(flow|board|board_logger) has no",
        ),
    ),
)
