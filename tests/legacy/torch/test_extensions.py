"""What the compilers are told. The cases of the records compile with the headers."""

import shutil
import sys

import pytest
import torch

from tests.runtime.projects import call, printed, write
from tests.zygote import CHECKOUT
from torchcompat import versions
from torchcompat.legacy.torch import extensions
from torchcompat.legacy.torch._builds import Build

OLD_CARDS = ["-gencode", "arch=compute_52,code=sm_52", "-gencode=arch=compute_75,code=sm_75", "--use_fast_math"]


def build(*nvcc):
    return Build([], cxx=nvcc, nvcc=nvcc, link=[], folders=[])


@pytest.mark.skipif(not versions.at_least("torch", "1.5"), reason="its headers take C++11")
@pytest.mark.parametrize(
    "old", [["-std=c++11"], ["--std=gnu++0x"], ["-std", "c++11"], ["/std:c++11"], ["-Xcompiler", "-std=c++98"]]
)
def test_an_old_standard_is_dropped_in_every_spelling(old):
    found = build("-O2", *old, "-std=c99", f"-g {' '.join(old)}")
    extensions._drop_old_standards(found)
    assert found.cxx == found.nvcc == ["-O2", "-std=c99", "-g"]


@pytest.mark.skipif(torch.cuda.is_available(), reason="torch then chooses")
@pytest.mark.parametrize(
    ("flags", "listed", "left", "chosen"),
    [
        (OLD_CARDS, "", ["--use_fast_math"], "7.5+PTX"),
        (OLD_CARDS, "8.6", ["--use_fast_math"], None),
        (["-arch=sm_35", "-code", "sm_35"], "3.7+PTX;7.5", [], "7.5+PTX"),
        (["-arch=sm_100"], "", ["-arch=sm_100"], None),
        (["-I/research"], "10.0 12.0+PTX", ["-I/research"], None),
    ],
)
def test_a_list_with_a_dropped_architecture_goes_as_a_whole(monkeypatch, flags, listed, left, chosen):
    monkeypatch.setenv("TORCH_CUDA_ARCH_LIST", listed)
    found = build(*flags)
    extensions._choose_architectures(found, {75, 86, 100})
    assert (found.nvcc, found.environment.get("TORCH_CUDA_ARCH_LIST")) == (left, chosen)


def test_under_cpu_a_cuda_extension_is_built_when_it_is_used(zygote, tmp_path):
    script = """
        import os
        from torch.utils.cpp_extension import load, load_inline
        fused = load("fused", sources=["absent.cpp", "absent.cu"], build_directory=".")
        inline = load_inline("inline", "", cuda_sources="no code", build_directory=".")
        print(fused.__name__, inline.__name__, os.listdir())
        try:
            optional = load("optional", ["absent.cu"])
            has_kernel = True
        except Exception:
            has_kernel = False
        try:
            load("operators", ["absent.cu"], is_python_module=False)
        except Exception as error:
            print(has_kernel, error)
        os.chdir("..")
        fused.forward
    """
    write(tmp_path, {"main.py": script})
    run = zygote.run("--cpu", "main.py", cwd=tmp_path)
    refusal = "False the CUDA extension operators is not built under --cpu"
    assert run.stdout.splitlines()[-2:] == ["fused inline ['main.py']", refusal], run.stderr
    assert f"No such file or directory: {str(tmp_path / 'absent.cpp')!r}" in run.stderr


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("nvcc") or sys.platform != "linux", reason="needs nvcc on Linux")
@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_a_launch_without_a_gpu_raises(tmp_path):
    source = """
        #include <cstdio>
        __global__ void kernel() {}
        int main() {
          try { kernel<<<1, 1>>>(); } catch (const std::exception& error) { puts(error.what()); }
        }
    """
    write(tmp_path, {"launch.cu": source})
    found = build()
    found.cuda_home = "there is one"
    extensions._check_launches(found)
    linking = [flag.replace("-Wl,", "-Xlinker=") for flag in found.link]
    printed(call(["nvcc", "launch.cu", f"-I{found.folders[0]}", *found.nvcc, *linking], tmp_path))
    assert printed(call(["./a.out"], tmp_path)) == ["this extension launches a CUDA kernel, and there is no GPU"]


@pytest.mark.slow
def test_the_package_carries_every_header(tmp_path):
    for name in ("setup.py", "README.md", "LICENSE"):
        shutil.copy(CHECKOUT / name, tmp_path)
    shutil.copytree(CHECKOUT / "torchcompat", tmp_path / "torchcompat", ignore=shutil.ignore_patterns("__pycache__"))
    printed(call([sys.executable, "setup.py", "build_py", "--build-lib", "out"], tmp_path))  # what a wheel holds
    headers = [
        {path.relative_to(folder) for path in (folder / "torchcompat").rglob("*.h")}
        for folder in (tmp_path, tmp_path / "out")
    ]
    assert headers[0] and headers[0] == headers[1]
