"""C++ and CUDA extensions that no longer build or run."""

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import CppPattern, Pattern

RECORDS = (
    Break(
        id="at-check",
        kind=Kind.EXPLAINED,
        since="1.5",
        summary="extensions that use `AT_CHECK` do not compile",
        explanation="The macro was renamed. Its arguments are the same.",
        before='AT_CHECK(x.is_contiguous(), "x must be contiguous");',
        after='TORCH_CHECK(x.is_contiguous(), "x must be contiguous");',
        rules=(CppPattern(r"(?<!define )\bAT_CHECK\s*\("),),
        errors=(
            r"AT_CHECK['\"]:? (was not declared|is undefined|identifier not found)",
            r"(undeclared identifier|there are no arguments to) 'AT_CHECK'",
        ),
    ),
    Break(
        id="at-dispatch-type",
        kind=Kind.EXPLAINED,
        since="2.6",
        summary="extensions that pass `x.type()` to an `AT_DISPATCH` macro do not compile",
        explanation="The macros take only the scalar type, which `scalar_type()` gives on every release from 1.0 on.",
        before='AT_DISPATCH_FLOATING_TYPES(x.type(), "forward", [&] { launch<scalar_t>(x); });',
        after='AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "forward", [&] { launch<scalar_t>(x); });',
        rules=(CppPattern(r"\bAT_DISPATCH_\w+\s*\([^\"]*?(\.|->)\s*type\s*\(\s*\)\s*,"),),
        errors=(r"DeprecatedTypeProperties ?&?['\"] to ['\"](c10|at)::ScalarType",),
    ),
    Break(
        id="cuda-architecture",
        kind=Kind.EXPLAINED,
        since="0",
        summary="torch, or an extension, was not built for this GPU",
        explanation=(
            "A build holds code for some generations of GPU only. An old torch knows no card that came after it, and "
            "the newest has dropped the oldest cards. `torch.cuda.get_arch_list()` shows what the build has, and "
            "`torch.cuda.get_device_capability()` what the card needs. Install a torch that lists the card, and let "
            "`torchcompat run` give the old behaviour. For an extension, delete its `build` folder and the `-arch` "
            "or `-gencode` flags in its setup.py, so that it is built for the card at hand."
        ),
        before='extra_compile_args={"nvcc": ["-O2", "-gencode", "arch=compute_35,code=sm_35"]}',
        after='extra_compile_args={"nvcc": ["-O2"]}',
        errors=(
            r"no kernel image is available for execution",
            r"sm_\d+ is not compatible with the current PyTorch",
            r"Unsupported gpu architecture '(compute|sm)_\d+",
            r"Value 'sm_\d+\w?' is not defined for option 'gpu-(architecture|code|name)'",
            r"Unknown CUDA arch \(",
            r"invalid value for --gpu-architecture",
        ),
        measured=False,
    ),
    Break(
        id="apex",
        kind=Kind.EXPLAINED,
        since="0",
        summary="the code needs NVIDIA's apex, most of which is now part of torch",
        explanation=(
            "apex has to be compiled for each torch, and has dropped `amp` and `parallel`. The `apex` that pip finds "
            "by that name is an unrelated package. Look first for the project's flag that turns half precision off. "
            "Otherwise use `torch.autocast` and `GradScaler` for `amp`, `nn.parallel.DistributedDataParallel` and "
            "`nn.SyncBatchNorm` for `parallel`, `nn.LayerNorm` for `FusedLayerNorm`, and `optim.AdamW` for "
            "`FusedAdam`. They round in other places, so the numbers will be close and not the same."
        ),
        before='from apex import amp\nmodel, optimizer = amp.initialize(model, optimizer, opt_level="O1")',
        after='scaler = torch.amp.GradScaler()\nwith torch.autocast("cuda"):\n    loss = model(batch)\n'
        "scaler.scale(loss).backward()\nscaler.step(optimizer)\nscaler.update()",
        rules=(Pattern("apex.amp"), Pattern("apex.parallel"), Pattern("apex.fp16_utils")),
        errors=(
            r"No module named '(apex(\.\w+)*|amp_C|apex_C|fused_layer_norm_cuda|fused_adam_cuda|syncbn)'",
            r"cannot import name '\w+' from 'apex",
            r"module 'apex' has no attribute",
            r"cannot import name 'UnencryptedCookieSessionFactoryConfig'",
            r"Please install apex",
        ),
        measured=False,
    ),
)
