"""The GPU's shims, as far as a CPU and fake tensors can show them. Their cases need a real GPU."""

import importlib

import pytest
import torch

from tests.runtime.projects import printed, write
from torchcompat import explaining, versions
from torchcompat.legacy.torch import distributions, gpu
from torchcompat.legacy.torch.tensor import ties

# What each lets a kernel do unless the program says otherwise. Only the first needs a shim: docs/contributing/gpu.md.
REDUCED_PRECISION = {
    "cudnn.allow_tf32": True,
    "cuda.matmul.allow_tf32": False,
    "cuda.matmul.allow_fp16_accumulation": False,
    "cuda.matmul.allow_fp16_reduced_precision_reduction": True,
    "cuda.matmul.allow_bf16_reduced_precision_reduction": True,
    "cuda.fp16_bf16_reduction_math_sdp_allowed()": False,
    "mkldnn.allow_tf32": False,
}
ERRORS = {
    "error: \u2018AT_CHECK\u2019 was not declared in this scope": "at-check",
    'roi.cu(12): error: identifier "AT_CHECK" is undefined': "at-check",
    "error C3861: 'AT_CHECK': identifier not found": "at-check",
    "error: cannot convert 'const at::DeprecatedTypeProperties' to 'c10::ScalarType'": "at-dispatch-type",
    'no conversion function from "const at::DeprecatedTypeProperties" to "c10::ScalarType"': "at-dispatch-type",
    "RuntimeError: CUDA error: no kernel image is available for execution on the device": "cuda-architecture",
    "RTX 3090 with CUDA capability sm_86 is not compatible with the current PyTorch installation.": "cuda-architecture",
    "nvcc fatal   : Unsupported gpu architecture 'compute_35'": "cuda-architecture",
    "ModuleNotFoundError: No module named 'apex'": "apex",
    "ImportError: cannot import name 'amp' from 'apex' (unknown location)": "apex",
    "TypeError: can't convert cuda:0 device type tensor to numpy. Use Tensor.cpu() to copy": "cuda-to-numpy",
    "StopIteration: Caught StopIteration in replica 0 on device 0.": "replica-parameters",
}


@pytest.mark.parametrize("error", ERRORS)
def test_errors_are_recognised(error):
    assert [record.id for record in explaining.recognise(error)] == [ERRORS[error]]


@pytest.mark.skipif(not versions.at_least("torch", "2.7"), reason="it lacks some of the flags")
def test_no_other_default_of_reduced_precision_is_on():
    assert {flag: bool(eval(f"torch.backends.{flag}")) for flag in REDUCED_PRECISION} == REDUCED_PRECISION


@pytest.mark.skipif(not versions.at_least("torch", "1.7"), reason="it has no TF32")
def test_tf32_stays_where_it_is_wanted_and_cuda_is_not_started(zygote, tmp_path):
    script = """
        import torch
        print(torch.backends.cudnn.allow_tf32, torch.cuda.is_initialized())
        torch.backends.cudnn.allow_tf32 = True
        with torch.backends.cudnn.flags(enabled=True):
            print(torch.backends.cudnn.allow_tf32)
    """
    write(tmp_path, {"main.py": script})
    for flags, is_on in ((["1.6"], False), (["1.6", "--without", "tf32"], True), (["1.7"], True)):
        assert printed(zygote.run("--written-for", *flags, "main.py", cwd=tmp_path)) == [f"{is_on} False", "True"]


@pytest.mark.skipif(not versions.at_least("torch", "1.5"), reason="its replicas have parameters")
def test_a_replica_gives_its_copies_in_the_order_of_the_parameters(monkeypatch):
    module = importlib.import_module("torch.nn.parallel.replicate")
    monkeypatch.setattr(module, "_broadcast_coalesced_reshape", lambda tensors, *_, **__: [[t * 1 for t in tensors]])
    model = torch.nn.Sequential(torch.nn.Linear(1, 1), torch.nn.Linear(1, 1, bias=False), torch.nn.BatchNorm1d(1))
    model[1].weight = model[0].weight
    (replica,) = module.replicate(model, [0])
    assert list(replica.parameters()) == []

    named = dict(gpu.named_parameters(torch.nn.Module.named_parameters, replica, prefix="net"))
    assert list(named) == list(dict(model.named_parameters("net")))
    assert named["net.0.weight"] is replica[0].weight is next(gpu.parameters(torch.nn.Module.parameters, replica))
    assert list(gpu.parameters(torch.nn.Module.parameters, replica, recurse=False)) == []
    assert next(gpu.parameters(torch.nn.Module.parameters, model)) is model[0].weight


class OnGpu(torch.Tensor):
    """An index that says it is on the GPU, and that torch would refuse."""

    is_cuda = True

    def cpu(self):
        return self.as_subclass(torch.Tensor).long()


@pytest.mark.skipif(not versions.at_least("torch", "1.13"), reason="it copies the index itself")
def test_an_index_is_brought_to_a_tensor_on_the_cpu(monkeypatch):
    table, order = torch.arange(6).view(3, 2), torch.tensor([2.0, 0.0]).as_subclass(OnGpu)
    monkeypatch.setattr(torch.cuda, "_initialized", False)
    assert gpu.indexable_from_gpu(lambda value: value, table) is table

    monkeypatch.setattr(torch.cuda, "_initialized", True)
    elsewhere = table.to("meta")
    assert gpu.indexable_from_gpu(lambda value: value, elsewhere) is elsewhere
    indexable = gpu.indexable_from_gpu(lambda value: value, table)
    assert (indexable[order, 1].tolist(), indexable[[0, 1]].tolist()) == ([5, 1], [[0, 1], [2, 3]])
    indexable[order] += 10
    assert table[:, 0].tolist() == [10, 2, 14]


def test_every_form_of_index_is_reached(zygote, tmp_path):
    script = """
        import torch
        from tests.legacy.torch.test_gpu import OnGpu
        torch.cuda._initialized = True
        table, order = torch.arange(6).view(3, 2), torch.tensor([2.0, 0.0]).as_subclass(OnGpu)
        table[order] = 7
        table[1:, order[1:]] += 1
        print(table[order[:1]].tolist(), table[order, 0].tolist(), table[order].shape[0])
    """
    if not versions.at_least("torch", "1.13"):
        pytest.skip("it copies the index itself")
    write(tmp_path, {"main.py": script})
    assert printed(zygote.run("--written-for", "1.4", "main.py", cwd=tmp_path)) == ["[[8, 7]] [8, 7] 2"]


@pytest.mark.skipif(not versions.at_least("torch", "2.16"), reason="earlier fake tensors ask for a driver at `~`")
def test_a_gpu_is_never_given_a_negative_deviation():
    from torch._subclasses.fake_tensor import FakeTensorMode

    given = []
    with FakeTensorMode():
        mean, std = torch.zeros(2, device="cuda"), torch.full((2,), -1.0, device="cuda")
        assert distributions.normal(lambda *args: given.extend(args) or torch.normal(*args), mean, std).is_cuda
        assert distributions.sample_normal(None, torch.distributions.Normal(mean, std, validate_args=False)).is_cuda
    assert len(given) == 2
    assert given[1] is not std


def index_by_the_old_cuda_kernel(row):
    """The steps of `kernelTransformReduceInnermostDimIndex` in torch 1.0, one thread after another."""
    threads = [max(range(thread, len(row), 16), key=row.__getitem__, default=0) for thread in range(16)]
    for half in (8, 4, 2, 1):
        threads = [max(threads[thread], threads[thread + half], key=row.__getitem__) for thread in range(half)]
    return threads[0]


@pytest.mark.parametrize("width", [2, 3, 10, 16, 17, 100])
def test_ties_on_a_gpu_fall_as_in_the_old_kernel(width):
    torch.manual_seed(width)
    rows = torch.randint(3, (50, width))
    rows[:, 0] = -1  # the kernel's idle threads never win
    picked = ties._best_of_ties(rows, 1, rows.max(1, True)[1], ties._by_thread)
    assert picked.view(-1).tolist() == [index_by_the_old_cuda_kernel(row) for row in rows.tolist()]
