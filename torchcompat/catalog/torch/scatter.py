"""Packages that are compiled against one torch, and that old frameworks import whether or not they are used."""

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import StandIn

_UNBUILT = ("torch_sparse", "torch_cluster", "torch_spline_conv", "mmcv._ext")

RECORDS = (
    Break(
        id="torch-scatter",
        kind=Kind.LOUD,
        since="0",
        summary="`torch_scatter` must be compiled for each torch",
        explanation=(
            "Its old releases no longer build. If it is not installed, the project and its old libraries get a "
            "stand-in in plain torch, which follows the release that the project pins, or else that of its time."
        ),
        before="total = torch_scatter.scatter_add(x, index, dim=0, dim_size=4)",
        after="index = torch.zeros(len(x), dtype=torch.long)\n"
        "total = x.new_zeros(4, *x.shape[1:]).index_add(0, index, x)",
        rules=(StandIn("torch_scatter", ":names"),),
        errors=(r"No module named 'torch_scatter'",),
        reads_version=True,
    ),
    Break(
        id="unbuilt-extensions",
        kind=Kind.LOUD,
        since="0",
        summary="`torch_sparse`, `torch_cluster`, `torch_spline_conv` and mmcv's operators must be compiled",
        explanation=(
            "Old frameworks import them for the few layers that use them. If one is not installed, its import "
            "passes, and a call stops the run."
        ),
        before="from torch_cluster import knn_graph",
        after="try:\n    from torch_cluster import knn_graph\nexcept ImportError:\n    knn_graph = None",
        rules=tuple(map(StandIn, _UNBUILT)),
        errors=(rf"No module named '({'|'.join(_UNBUILT)})'",),
        measured=False,
    ),
)
