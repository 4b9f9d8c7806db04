"""The helper with which mmcv and its copies send a batch to the GPU."""

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Wrapped

RECORDS = (
    Break(
        id="scatter-stream",
        kind=Kind.LOUD,
        since="2.1",
        summary="`_get_stream` of `torch.nn.parallel` takes a device, where it took its number",
        explanation="mmcv 1 calls it for every batch, with -1 for the CPU.",
        before="stream = torch.nn.parallel._functions._get_stream(-1)",
        after='stream = torch.nn.parallel._functions._get_stream(torch.device("cpu"))',
        rules=(Wrapped("torch.nn.parallel._functions._get_stream", ":get_stream", when=lambda site: site.call),),
        errors=(r"'int' object has no attribute 'type'",),
    ),
)
