import pytest

from torchcompat.explaining import recognise
from torchcompat.installing.gpu import Build, Gpu, advice_for

PYPI = Build("2.16.0", "13.2", ["sm_75", "sm_80", "sm_86", "sm_90", "sm_100", "sm_120"])


@pytest.mark.parametrize(
    ("gpu", "build", "cause", "cure"),
    [
        (Gpu("GTX 1080", 61, 580), PYPI, "the GPU is sm_61", "whl/cu126"),
        (Gpu("V100", 70, 580), PYPI, "the GPU is sm_70", "whl/cu128"),
        (Gpu("A100", 80, 535), PYPI, "the driver, 535,", "whl/cu128"),
        (Gpu("RTX 4090", 89, 580), Build("2.16.0+cpu", None, []), "without CUDA", "whl/cu130"),
        (Gpu("RTX 3090", 86, 470), Build("1.7.1", "10.2", ["sm_70", "sm_75"]), "the GPU is sm_86", "whl/cu118"),
        (Gpu("GTX 680", 30, 470), PYPI, "the GPU is sm_30", "--cpu"),
    ],
)
def test_a_build_that_cannot_use_the_gpu(gpu, build, cause, cure):
    assert cause in advice_for(gpu, build) and cure in advice_for(gpu, build)


@pytest.mark.parametrize("build", [PYPI, Build("1.8.1", "11.1", ["sm_70", "compute_75"])])
def test_a_build_that_can(build):
    assert advice_for(Gpu("RTX 4090", 89, 580), build) == ""


def test_the_errors_are_explained():
    assert [record.id for record in recognise("Torch not compiled with CUDA enabled")] == ["cpu", "cuda-build"]
    assert recognise("Your installed torch==2.16.0 does not include kernels for this GPU.")[0].id == "cuda-build"
