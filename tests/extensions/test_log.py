"""What is shown of a failed build."""

import pytest

from torchcompat.extensions.log import MARK, outcomes, progress

WARNINGS = "warning: nms.pyx:3:4: unused\nIn file included from a.h:3:\na.h:1:2: warning: error: this is none\n"
ENDING = "\nb.cpp:9:1: error: a later one\nRuntimeError: Error compiling objects for extension\n"


@pytest.mark.parametrize(
    ("error", "advice"),
    [
        ("/a b/op.cpp:3:10: fatal error: THC/THCTensor.h: No such file or directory", "explain thc-headers"),
        ('op.cu(12): error: identifier "x" is undefined', ""),
        ("nms.pyx:25:23: Invalid type.", ""),
        ("nvcc fatal : Unsupported gpu architecture 'compute_35'", "explain cuda-architecture"),
        ("/usr/bin/ld: cannot find -lcudart: No such file or directory", "the CUDA toolkit lacks a part"),
        ("a.h:7:10: fatal error: Python.h: No such file or directory", "python3-dev"),
        ("c++: fatal error: Killed signal terminated program cc1plus", "MAX_JOBS=1"),
    ],
)
def test_the_first_error_is_shown_with_what_is_known_of_it(error, advice):
    log = f'\n{MARK}["a", ""]\n{WARNINGS}{error}{ENDING}\n{MARK}["b", ""]\n\n{MARK}["b", "b.so"]\n'
    failed, built = outcomes(log, 0)
    assert built == ("b", "b.so", "")
    assert failed.cause.startswith(error) and advice in failed.cause and (advice or failed.cause == error)


def test_a_script_that_fails_before_any_build():
    (failed,) = outcomes("Traceback:\n  CUDAExtension()\nOSError: CUDA_HOME environment variable is not set.\n", 1)
    assert failed[:2] == ("", "") and "it needs nvcc" in failed.cause
    assert outcomes("checking\nBuy a GPU.\n", 1) == [("", "", "Buy a GPU.")]
    assert outcomes("running build_each\n", 0) == []


def test_progress_names_each_file():
    lines = [
        "[2/9] c++ -MMD -MF /b/x.o.d -I/c -c -c /src/nms_cpu.cpp -o /b/x.o",
        "gcc -fPIC -c nms.c -o nms.o",
        "a.c: hm",
    ]
    assert list(map(progress, lines)) == ["  [2/9] nms_cpu.cpp", "  nms.c", ""]
