import pytest

from torchcompat.dating.declared import claims


def said(folder, name, content):
    path = folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return " ".join(claim.relation + claim.version for group in claims(folder, folder, ["torch"]) for claim in group)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("requirements.txt", "torch==0.4.1", "==0.4.1"),
        ("requirements.txt", "Torch == 1.0.1.post2  # not 1.4", "==1.0.1"),
        ("requirements.txt", "torch==1.7.1+cu110", "==1.7.1"),
        ("requirements.txt", "torch==1.4.*", "==1.4"),
        ("requirements.txt", "torch~=1.4.0", "==1.4.0"),
        ("requirements.txt", "torch~=1.4", ">=1.4"),
        ("requirements.txt", "torch>=1.0,!=1.2.0,<2", ">=1.0 <2.0"),
        ("requirements.txt", "torch==1.4.0; python_version < '3.9'", "==1.4.0"),
        ("requirements.txt", "http://example.org/cu80/torch-0.3.1-cp36-cp36m-linux_x86_64.whl", "==0.3.1"),
        ("requirements.txt", "pytorch=1.0.1=py3.7_cuda10.0.130_cudnn7.4.2_2", "==1.0.1"),
        ("requirements.txt", "pytorch                   1.1.0           py3.7_cuda9.0", "==1.1.0"),
        ("requirements.txt", "# torch==0.4.1\ntorch\ntorchvision==0.2.1\npytorch-lightning==1.5.0", ""),
        ("requirements.txt", "efficientnet_pytorch==0.4.0\nfacenet-pytorch==2.5.2\npytorch3d==0.3.0", ""),
        ("requirements-gpu.txt", "torch==1.2.0", "==1.2.0"),
        ("requirements/base.txt", "torch==1.2.0", "==1.2.0"),
        ("environment.yml", "dependencies:\n  - pytorch=1.0\n  - pytorch-mutex=1.0=cuda", "==1.0"),
        ("mine.yaml", "dependencies:\n  - pytorch::pytorch=1.1.0", "==1.1.0"),
        ("config.yaml", "torch: 1.1", ""),
        ("Pipfile", 'torch = "==1.3.1"', "==1.3.1"),
        ("Pipfile.lock", '{"default": {"torch": {\n"version": "==1.3.1"}}, "develop": {"torch": "1.9"}}', "==1.3.1"),
        ("pyproject.toml", '[tool.poetry.dependencies.torch]\nversion = "1.7.1"', "==1.7.1"),
        ("pyproject.toml", '[project]\nname = "a"\nversion = "1.0"\n  dependencies = ["torch==1.4"]', "==1.4"),
        ("mine.yml", "{name: a, dependencies: [python=3.6, pytorch=1.1, {pip: [six]}]}", "==1.1"),
        ("env.yml", "dependencies:\n  - pytorch=1.1\n broken: [", "==1.1"),
        ("setup.py", "setup(name='my-pytorch', version='0.1', install_requires=['torch>=0.4.1', 'six'])", ">=0.4.1"),
        ("pyproject.toml", 'torch = {version = "^1.8", source = "x"}', ">=1.8"),
        ("pyproject.toml", 'needs = ["torch>=2.4"]\n[project.optional-dependencies]\ntest = ["torch==2.4"]', ">=2.4"),
        ("Dockerfile", "FROM pytorch/pytorch:1.4-cuda10.1-cudnn7-devel", "==1.4"),
        ("Dockerfile", "FROM nvcr.io/nvidia/pytorch:19.10-py3", "==1.3"),
        ("Dockerfile", "ARG IMAGE=nvcr.io/nvidia/pytorch:21.05-py3", "==1.9"),
        ("docker/Dockerfile", 'ARG PYTORCH="1.6.0"', "==1.6.0"),
        ("Dockerfile.gpu", "ENV TORCH_VERSION=1.5.1", "==1.5.1"),
    ],
)
def test_files_for_tools(tmp_path, name, text, expected):
    assert said(tmp_path, name, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("tested with (Python3.6, PyTorch_0.4.0, CUDA8.0)", "==0.4.0"),
        ("- Pytorch 0.4.0", "==0.4.0"),
        ("Based on a TensorFlow model, switching to PyTorch(v1.6) for simplicity", "==1.6"),
        ("- PyTorch(v1.6)", "==1.6"),
        ("PyTorch\u7248\u672c\uff1a1.1.0", "==1.1.0"),
        ("## Requirements\n- PyTorch 20.06-py3 NGC container", "==1.6"),
        ("pytorch0.4.1, 2 GPUs", "==0.4.1"),
        ("We use PyTorch v1.1.", "==1.1"),
        ("PyTorch version: 1.10", "==1.10"),
        ("PyTorch (ver. 1.2)", "==1.2"),
        ("* [PyTorch](https://pytorch.org/) **1.3**", "==1.3"),
        ('<a href="https://pytorch.org">PyTorch</a> 1.3', "==1.3"),
        ("| PyTorch | 1.5.0 |", "==1.5.0"),
        ("`pytorch`==`1.2`", "==1.2"),
        ("It was built with PyTorch\n0.4.1 on Linux.", "==0.4.1"),
        ("PyTorch\n1. Clone it", ""),
        ("![x](https://img.shields.io/badge/PyTorch-1.2-red.svg)", "==1.2"),
        ("conda install pytorch=0.4.1 cuda90 -c pytorch", "==0.4.1"),
        ("\u73af\u5883\uff1aPyTorch\uff1a1.1.0", "==1.1.0"),
        ("2. PyTorch >= 0.4.0", ">=0.4.0"),
        ("***PyTorch>=0.4.0***", ">=0.4.0"),
        ("PyTorch (&gt;= 1.0)", ">=1.0"),
        ("PyTorch \u2265 1.4", ">=1.4"),
        ("PyTorch 1.0+", ">=1.0"),
        ("PyTorch 0.4.0 or higher is required", ">=0.4.0"),
        ("needs at least PyTorch 1.2", ">=1.2"),
        ("PyTorch 1.x", ">=1.0"),
        ("PyTorch 1.1 or earlier", "<=1.1"),
        ("PyTorch 0.4.1/1.0 and 1.1", "==0.4.1 ==1.0 ==1.1"),
        ("PyTorch 1.0, 3.6 for Python", "==1.0"),
        ("It does not work with PyTorch 0.3. Use PyTorch 0.4.", "==0.4"),
        ("For PyTorch 0.4, see the legacy branch.", ""),
        ("Our experiments were conducted with Python 3.6, CUDA 9.0 and PyTorch 1.0.", "==1.0"),
        ("This is a PyTorch(0.4.1) implementation of a paper.", "==0.4.1"),
        ("The code has been tested on Ubuntu 16.04 with\nPyTorch 1.1 and two GPUs of the usual kind.", "==1.1"),
        ("## Requirements\n- PyTorch 1.1 together with all the usual packages", "==1.1"),
        ("## Setup\n| Name | No. |\n|---|---|\n| PyTorch | 1.2 |", "==1.2"),
        ("| Package | Version |\n|---|---|\n| PyTorch | 1.2 |", "==1.2"),
        ("It relies on Python 3.5 and PyTorch 0.4.1 (for sparse tensors).", "==0.4.1"),
        ("Thanks to a detector in PyTorch 1.0.", ""),
        ("Our code is based on a detector in PyTorch 1.0.", ""),
        ("We build on [Mask R-CNN in PyTorch 1.0](https://example.org), so install that first.", ""),
        ("We compare with a model that was implemented in PyTorch 0.4.", ""),
        ("The original code requires PyTorch 0.3.", ""),
        ("The weights were trained with PyTorch 1.1.", ""),
        ("PyTorch 1.0 introduced a compiler for such models.", ""),
        ("This is three times faster than PyTorch 1.4.", ""),
        ("## Acknowledgements\n- PyTorch 1.0", ""),
        ("## News\n- 2019-01: we now support PyTorch 1.0", ""),
        ("| PyTorch | 1.2 s |", ""),
        ("## Requirements\n| PyTorch | 1.2 GB |", ""),
        ("| Library | Seconds |\n|---|---|\n| PyTorch | 1.2 |", ""),
        ("PyTorch: 1.3x", ""),
        ("If you use PyTorch 0.3, upgrade.", ""),
        ("Torch7, torchvision 0.2.1, PyTorch Lightning 1.5, https://example.org/pytorch-0.4", ""),
    ],
)
def test_readme(tmp_path, text, expected):
    assert said(tmp_path, "README.md", text) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "gbk"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings(tmp_path, encoding, newline):
    (tmp_path / "requirements.txt").write_bytes(f"six{newline}# caf\u00e9{newline}torch==0.4.1".encode(encoding))
    assert claims(tmp_path, tmp_path, ["torch"]) == [
        [("torch", "==", "0.4.1", "requirements.txt:3", "torch==0.4.1", tmp_path)]
    ]


def test_included_files_may_include_each_other(tmp_path):
    (tmp_path / "base.txt").write_text("-r requirements.txt\ntorch==1.1.0")
    assert said(tmp_path, "requirements.txt", "-r base.txt\n-r absent.txt") == "==1.1.0"


def test_a_quote_is_short_and_holds_nothing_that_a_terminal_would_obey(tmp_path):
    (tmp_path / "README.md").write_text(f"{'word ' * 40}tested on \x1b[2J PyTorch 1.1, {'more ' * 40}")
    ((claim,),) = claims(tmp_path, tmp_path, ["torch"])
    assert claim.text == "...word tested on [2J PyTorch 1.1, more more more more..."
