"""Whole models pickled by an older torch, which lack the attributes that its layers have gained since."""

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Setting
from torchcompat.versions import NEWEST_TORCH

RECORDS = (
    Break(
        id="pickled-modules",
        kind=Kind.LOUD,
        since="0.4",
        summary="a whole model saved by an older torch lacks its layers' newer attributes",
        explanation="Unpickling runs no constructor, so a layer has only the attributes that it was saved with, while "
        "today's methods read newer ones. The shim adds them, set to do what the layer did then. A "
        "`DataParallel` from a machine with GPUs calls its module where there are none.",
        before="model = torch.load(path)",
        after="model = Net()\nmodel.load_state_dict(torch.load(path_of_its_state_dict))",
        rules=(
            PatchedMethod("torch.nn.Module.__setstate__", ":restore", when=_conditions.only_in_a_run),
            Setting("torch.serialization", ":hide_source_warnings", when=_conditions.only_in_a_run),
        ),
        errors=(
            r"object has no attribute '(divisor_override|_flat_weights(_names)?|recompute_scale_factor|approximate"
            r"|batch_first|norm_first|label_smoothing|log_target|zero_infinity|include_last_offset"
            r"|padding_mode|padding_idx|proj_size|_reversed_padding_repeated_twice|track_running_stats"
            r"|num_batches_tracked|reduction|align_corners|src_device_obj|memory_efficient|avgpool|maxpool1|aux1)'",
            r"recompute_scale_factor is not meaningful with an explicit size",
            r"if _streams\[device\] is None:\nIndexError",
        ),
        until=NEWEST_TORCH,  # the checkpoint may be older than the code
        signs=("load", "loads", "Unpickler"),
    ),
)
