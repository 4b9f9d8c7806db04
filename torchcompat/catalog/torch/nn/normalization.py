"""BatchNorm and InstanceNorm."""

from torchcompat.catalog import _conditions
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Pattern, Wrapped

_BATCH_NORM = "torch.nn.modules.batchnorm._BatchNorm"
_INSTANCE_NORM = "torch.nn.modules.instancenorm._InstanceNorm"


RECORDS = (
    Break(
        id="batchnorm-init",
        kind=Kind.SILENT,
        since="1.2",
        summary="the weight of BatchNorm and InstanceNorm starts at one, not at random",
        explanation=(
            "The weight was drawn uniformly from 0 to 1. The draw also advanced the generator, so with the same seed "
            "every later layer now starts from other numbers too, even if the code sets this weight itself."
        ),
        before="norm = nn.BatchNorm2d(64)",
        after="norm = nn.BatchNorm2d(64)\nnn.init.uniform_(norm.weight)",
        rules=(
            PatchedMethod(f"{_BATCH_NORM}.reset_parameters", ":reset_batch_norm", when=_conditions.is_used),
            PatchedMethod(f"{_INSTANCE_NORM}.reset_parameters", ":reset_instance_norm"),
            *(
                Pattern(f"torch.nn.BatchNorm{n}d", when=lambda site: site.constant("affine", 3) is not False)
                for n in "123"
            ),
            *(
                Pattern(f"torch.nn.InstanceNorm{n}d", when=lambda site: site.constant("affine", 3) is True)
                for n in "123"
            ),
        ),
        link="https://github.com/pytorch/pytorch/pull/13774",
    ),
    Break(
        id="batchnorm-count",
        kind=Kind.SILENT,
        since="0.4.1",
        summary="the state of BatchNorm has one more entry, `num_batches_tracked`",
        explanation=(
            "Code that copies weights between models by their position in the state is then off by one, and code that "
            "averages states meets an integer. A state without the entry still loads."
        ),
        before="names = list(model.state_dict())",
        after='names = [name for name in model.state_dict() if not name.endswith("num_batches_tracked")]',
        rules=(PatchedMethod(f"{_BATCH_NORM}.state_dict", ":state_without_count", when=_conditions.only_in_a_run),),
        needs_proof=True,
        suits_ports=True,
    ),
    Break(
        id="instancenorm-checkpoint",
        kind=Kind.LOUD,
        since="0.4",
        summary="InstanceNorm no longer keeps the running statistics that old checkpoints hold",
        explanation=(
            "torch 0.2 and 0.3 saved these statistics but normalised by each input's own, in evaluation too. So the "
            "shim leaves them out. To use them, as torch 0.1 did, pass `track_running_stats=True`."
        ),
        before="model.load_state_dict(state)",
        after='model.load_state_dict({key: value for key, value in state.items() if ".running_" not in key})',
        rules=(
            PatchedMethod(
                f"{_INSTANCE_NORM}._load_from_state_dict", ":load_without_statistics", when=_conditions.only_in_a_run
            ),
        ),
        errors=(r"Unexpected running stats buffer\(s\)",),
    ),
    Break(
        id="instancenorm-one-pixel",
        kind=Kind.SILENT,  # today's code must keep the error, since the layer loses its input
        since="1.5",
        summary="InstanceNorm refuses an input of one pixel, for which it gave its bias",
        explanation=(
            "A pixel less its own mean is zero, so nothing of the input got through. It happens in the innermost "
            "layer of a U-Net, whose skip connections hide it."
        ),
        before="y = norm(x)",
        after="y = norm(x.expand(-1, -1, 2, 2))[:, :, :1, :1]",
        rules=(
            PatchedMethod(f"{_INSTANCE_NORM}.forward", ":one_pixel_layer", when=_conditions.only_in_a_run),
            Wrapped("torch.nn.functional.instance_norm", ":one_pixel", when=_conditions.only_in_a_run),
        ),
        errors=(r"Expected more than 1 (spatial element|value per channel) when training",),
        signs=("InstanceNorm1d", "InstanceNorm2d", "InstanceNorm3d", "instance_norm"),
        link="https://github.com/pytorch/pytorch/pull/29082",
    ),
    Break(
        id="instancenorm-one-pixel-batch",
        kind=Kind.SILENT,
        since="1.9",
        written_from="1.5",
        summary="InstanceNorm refuses a batch of inputs of one pixel, for which it gave its bias",
        explanation="The check of instancenorm-one-pixel at first refused only a batch of one.",
        before="y = norm(x)",
        after="y = norm(x.expand(-1, -1, 2, 2))[:, :, :1, :1]",
        rules=(
            PatchedMethod(f"{_INSTANCE_NORM}.forward", ":one_pixel_batch_layer", when=_conditions.only_in_a_run),
            Wrapped("torch.nn.functional.instance_norm", ":one_pixel_batch", when=_conditions.only_in_a_run),
        ),
        errors=(r"Expected more than 1 spatial element when training, got input size torch\.Size\(\[(?!1,)",),
        signs=("InstanceNorm1d", "InstanceNorm2d", "InstanceNorm3d", "instance_norm"),
        depth=1,
    ),
)
