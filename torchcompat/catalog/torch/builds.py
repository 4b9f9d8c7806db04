"""A build of torch that cannot use the machine's GPU."""

from torchcompat.catalog.record import Break, Kind

RECORDS = (
    Break(
        id="cuda-build",
        kind=Kind.EXPLAINED,
        since="0",
        summary="this build of torch cannot use the GPU",
        explanation=(
            "PyPI's builds for Windows have no CUDA. Its torch 2.16 for Linux needs a GPU of sm_75 or later, which "
            "leaves out the V100, the P100 and the GTX 1080, and a driver for CUDA 13. `torchcompat setup --dry-run` "
            "names a build that fits this machine."
        ),
        before="model.cuda()",
        after="print(torch.version.cuda, torch.cuda.get_arch_list())",
        errors=(
            r"not compiled with CUDA",
            r"NVIDIA driver on your system is too old",
            r"which is of (cuda|compute) capability",
            r"does not include kernels for this GPU",
        ),
        measured=False,
    ),
)
