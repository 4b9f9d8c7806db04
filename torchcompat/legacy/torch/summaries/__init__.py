"""The packages with which projects wrote TensorBoard's event files, before torch did that itself."""

from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any, Dict, Optional

from torchcompat import versions
from torchcompat.legacy.torch.summaries import events, writers


def tensorflow(pin: Optional[str]) -> Dict[str, Any]:
    messages = {"Summary": events.Summary, "Event": events.Event}
    version_1 = {
        **messages,
        "HistogramProto": events.HistogramProto,
        "summary": {**messages, "FileWriter": events.FileWriter},
        "train": {"SummaryWriter": events.FileWriter},  # its name before 0.12
        "disable_eager_execution": lambda: None,
        "disable_v2_behavior": lambda: None,
    }
    return {**version_1, "compat": {"v1": version_1}, "__version__": "1.15.0"}


def tensorboard(pin: Optional[str]) -> Dict[str, Any]:
    summary = {name: getattr(writers, name) for name in ("scalar", "histogram", "image")}
    return {"FileWriter": events.FileWriter, "SummaryWriter": writers.SummaryWriter, "summary": summary}


def restore_summaries(module: ModuleType) -> None:
    """Today's functions of the same names can only raise without TensorFlow."""
    if not PathFinder.find_spec("tensorflow"):
        vars(module).update(tensorboard(None)["summary"])


def tensorboard_logger(pin: Optional[str]) -> Dict[str, Any]:
    default = writers.DefaultLogger()
    names = {name: getattr(default, name) for name in ("configure", "log_value", "log_histogram", "log_images")}
    return {**names, "Logger": writers.Logger, "__all__": [*names, "Logger"]}


def has_code(folder: Path) -> bool:
    """A folder of logs can be imported too."""
    return any(folder.glob("*.py"))


def logger_imports(folder: Path) -> bool:
    """protobuf 4 refuses the code that was generated for `tensorboard_logger`."""
    return has_code(folder) and not versions.at_least("protobuf", "4")
