"""NVIDIA's apex."""

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import StandIn

RECORDS = (
    Break(
        id="apex",
        kind=Kind.LOUD,
        since="0",
        summary="the code needs NVIDIA's apex, most of which is now part of torch",
        explanation=(
            "apex has to be compiled for each torch, and has dropped `amp` and `parallel`. The `apex` that pip finds "
            "by that name is an unrelated package. The project and its old libraries get a stand-in for `amp`, "
            "`parallel`, the fused optimizers and `FusedLayerNorm`, unless they have a fallback of their own. O0 is "
            "exact. The other levels keep the weights in float32, and use `torch.autocast` on a GPU, so they round "
            "differently. `FP16_Optimizer`, `apex.contrib` and the compiled modules have no stand-in."
        ),
        before='from apex import amp\nmodel, optimizer = amp.initialize(model, optimizer, opt_level="O1")',
        after='scaler = torch.amp.GradScaler()\nwith torch.autocast("cuda"):\n    loss = model(batch)\n'
        "scaler.scale(loss).backward()\nscaler.step(optimizer)\nscaler.update()",
        rules=(
            StandIn("apex", ":names", is_last_resort=True, is_real="is_nvidias"),
            # What today's apex has dropped.
            StandIn("apex.amp", ":amp_names", is_last_resort=True),
            StandIn("apex.parallel", ":parallel_names", is_last_resort=True),
            StandIn("apex.fp16_utils", ":fp16_names", is_last_resort=True),
        ),
        errors=(
            r"No module named '(apex(\.\w+)*|amp_C|apex_C|fused_layer_norm_cuda|fused_adam_cuda|syncbn)'",
            r"cannot import name '\w+' from 'apex",
            r"module 'apex' has no attribute",
            r"cannot import name 'UnencryptedCookieSessionFactoryConfig'",
            r"Please install apex",
            r"stand-in for apex has no",
        ),
        measured=False,
        reads_version=True,
    ),
)
