"""C++ and CUDA extensions that no longer build or run."""

from torchcompat.catalog._conditions import only_in_a_run
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import CppPattern, MissingModule, Setting
from torchcompat.versions import NEWEST_TORCH

_COMPARISON = r"D?CHECK_(EQ|NE|[LG][TE]|NOTNULL)\b"
_BUILDS = "torch.utils.cpp_extension"
# A project may carry an extension that is much older than itself, and these shims act only on one that needs them.
_ANY_PROJECT = NEWEST_TORCH


def _header(break_id: str, name: str, need: str, since: str = "0", before: str = "99") -> Setting:
    return Setting(_BUILDS, ":add_header", given=(break_id, name, need, since, before), when=only_in_a_run)


RECORDS = (
    Break(
        id="at-check",
        kind=Kind.LOUD,
        since="1.5",
        until=_ANY_PROJECT,
        summary="extensions that use `AT_CHECK` do not compile",
        explanation=(
            "The macro was renamed, with the same arguments. So were `AT_WARN` and `AT_INDEX_ERROR`, and "
            "`THCState_getCurrentStream(state)` is now `at::cuda::getCurrentCUDAStream()`. TH's BLAS went next, and "
            "in 1.13 `CHECK_EQ` and its like became `TORCH_CHECK_EQ`."
        ),
        before='AT_CHECK(x.is_contiguous(), "x must be contiguous");',
        after='TORCH_CHECK(x.is_contiguous(), "x must be contiguous");',
        rules=(
            CppPattern(r"(?<!define )\bAT_CHECK\s*\("),
            _header("at-check", "at_check", r"\b(AT_CHECK|AT_INDEX_ERROR|AT_WARN|THCState_getCurrentStream)\b"),
            _header("at-check", "th_blas", r"\bTH\w+Blas_[SD]?gem[mv]", before="1.11"),
            _header("at-check", "check_eq", rf"(?s)\A(?!.*(glog/|define\s+{_COMPARISON})).*?\b{_COMPARISON}", "1.13"),
        ),
        errors=(
            r"(AT_CHECK|CHECK_EQ)['\"\u2019]:? (was not declared|is undefined|identifier not found)",
            r"(undeclared identifier|there are no arguments to) 'AT_CHECK'",
        ),
    ),
    Break(
        id="at-dispatch-type",
        kind=Kind.LOUD,
        since="2.6",
        until=_ANY_PROJECT,
        summary="extensions that pass `x.type()` to an `AT_DISPATCH` macro do not compile",
        explanation="The macros take only the scalar type, which `scalar_type()` gives on every release from 1.0 on.",
        before='AT_DISPATCH_FLOATING_TYPES(x.type(), "forward", [&] { launch<scalar_t>(x); });',
        after='AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "forward", [&] { launch<scalar_t>(x); });',
        rules=(
            CppPattern(r"\bAT_DISPATCH_\w+\s*\([^\"]*?(\.|->)\s*type\s*\(\s*\)\s*,"),
            _header(
                "at-dispatch-type",
                "at_dispatch_type",
                r"(?s)\A(?=.*AT_DISPATCH_).*?((?<!device\(\))[.>]\s*type\s*\(\s*\)\s*[,;)]|_ALL_TYPES_AND_HALF)",
            ),
        ),
        errors=(r"DeprecatedTypeProperties ?&?['\"\u2019] to ['\"\u2018](c10|at)::ScalarType",),
    ),
    Break(
        id="thc-headers",
        kind=Kind.LOUD,
        since="1.11",
        until=_ANY_PROJECT,
        summary="extensions that include `THC/THC.h` or `TH/TH.h` do not compile",
        explanation=(
            "The TH and THC libraries are gone. Their macros and allocators have counterparts in ATen and c10, such as "
            "`C10_CUDA_CHECK` for `THCudaCheck` and `at::ceil_div` for `THCCeilDiv`. The shim has those and BLAS, but "
            "not the functions on `THCTensor`, which need a port to `at::Tensor`."
        ),
        before="#include <THC/THC.h>",
        after="#include <ATen/cuda/CUDAContext.h>",
        rules=(
            CppPattern(r"#\s*include\s*[<\"]TH(C|CUNN|NN)?/|\bTHC[A-Z_u]\w*"),
            _header(
                "thc-headers", "thc_headers", r"\bTH/TH\.h|\bTHC/THC(General|Blas)?\.h|\bTHC(State|CeilDiv|RoundUp)\b"
            ),
        ),
        errors=(r"No such file or directory.*THC/THC\w*\.h", r"THC?/TH\w*\.(cu)?h'?:? (No such file|file not found)"),
    ),
    Break(
        id="extension-flags",
        kind=Kind.LOUD,
        since="1.5",
        until=_ANY_PROJECT,
        summary="extensions ask for a C++ standard or a GPU architecture that is no longer accepted",
        explanation=(
            "torch's headers need C++14 from 1.5 on, and later standards since. nvcc drops old architectures. Without "
            "such flags torch passes its own standard, and builds for the card at hand. It also compiles with ninja "
            "now, in another folder, so relative include paths must become absolute. And pip hides torch from "
            "a setup.py, unless it is given `--no-build-isolation`."
        ),
        before='flags = {"cxx": ["-std=c++11"], "nvcc": ["-O2", "-gencode", "arch=compute_35,code=sm_35"]}',
        after='flags = {"cxx": [], "nvcc": ["-O2"]}',
        rules=(
            Setting(_BUILDS, ":mend_flags", when=only_in_a_run),
            Setting(
                "pip._internal.distributions.sdist",
                "torchcompat.legacy.torch._pip:build_beside_torch",
                when=only_in_a_run,
            ),
        ),
        errors=(
            r"C\+\+\d\d or later compatible compiler is required",
            r"You need C\+\+\d\d to compile PyTorch",
            r"c10/util/\w+\.h:.* error: .* (declared in .std.|cannot be overloaded)",
        ),
    ),
    Break(
        id="ffi-extensions",
        kind=Kind.EXPLAINED,
        since="1.0",
        summary="C extensions built with `torch.utils.ffi` need a port",
        explanation=(
            "They were written against the TH libraries, which are gone. Look first for the project's branch for torch "
            "1.0, whose C++ extension `torchcompat setup` builds. `torchvision.ops` has operations of the same names "
            "that give other results. The NMS of the Faster R-CNN family counts a box as x2 - x1 + 1 wide, so add 1 to "
            "x2 and y2 before torchvision's `nms`, or it keeps other boxes; its CPU version also drops a box whose "
            "overlap equals the threshold. longcw's RoIAlign is `roi_align` with `aligned=True` and "
            "`sampling_ratio=1`, except at the image's border. jwyang's samples the corners of the bins, and has no "
            "counterpart. Compare outputs before you trust a substitute."
        ),
        before="from torch.utils.ffi import create_extension",
        after="from torch.utils.cpp_extension import CppExtension",
        rules=(MissingModule("torch.utils.ffi"),),
        errors=(r"torch\.utils\.ffi is deprecated", r"No module named 'torch\.utils\.ffi'"),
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
)
