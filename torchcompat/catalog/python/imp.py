"""The part of the `imp` module that programs used to load their configuration and models."""

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import MissingModule

RECORDS = (
    Break(
        id="imp-module",
        kind=Kind.LOUD,
        since="3.12",
        summary="the `imp` module is gone",
        explanation="`importlib` replaces it. The shim has `load_source`, `load_dynamic`, `find_module`, "
        "`load_module`, `new_module` and `reload`.",
        before='config = imp.load_source("config", path)',
        after='spec = importlib.util.spec_from_file_location("config", path)\n'
        'config = sys.modules["config"] = importlib.util.module_from_spec(spec)\n'
        "spec.loader.exec_module(config)",
        rules=(MissingModule("imp", ":"),),
        errors=(r"No module named 'imp'",),
    ),
)
