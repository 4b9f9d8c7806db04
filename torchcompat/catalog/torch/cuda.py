"""The CPU in the place of every GPU."""

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Replaced, RewrittenMethod, Wrapped
from torchcompat.catalog.torch._shorthand import calls

_TENSOR = "torchcompat.legacy.torch.tensor"
_COLLATE = "torchcompat.legacy.torch.data.collate"
_LAZY = "torchcompat.runtime.shims.lazy_extensions"
_TYPES = "Bool Byte Char Double Float Half Int Long Short"
_FACTORIES = """
    arange as_tensor asarray bartlett_window blackman_window empty empty_like empty_strided eye full full_like
    hamming_window hann_window linspace logspace normal ones ones_like rand rand_like randint randint_like randn
    randn_like randperm range scalar_tensor sparse_coo_tensor tensor tril_indices triu_indices zeros zeros_like
"""
_NEW = "new new_empty new_full new_ones new_tensor new_zeros"
_LAYERS = """
    Bilinear Embedding EmbeddingBag GroupNorm LayerNorm Linear MultiheadAttention PReLU RNNBase RNNCellBase
    modules.batchnorm._NormBase modules.conv._ConvNd
"""
_STAND_INS = {
    "nothing": "set_device synchronize reset_max_memory_allocated reset_max_memory_cached reset_peak_memory_stats",
    "zero": "current_device max_memory_allocated max_memory_cached memory_allocated memory_cached",
    "device_count": "device_count",
    "get_device_name": "get_device_name",
    "scope": "device stream",
    "Stream": "Stream current_stream default_stream",
    "Event": "Event",
}

RECORDS = (
    Break(
        id="cpu",
        kind=Kind.OPTIONAL,
        since="0",
        summary="the code asks for a GPU by name; `--cpu` runs it on the CPU",
        explanation=(
            "Much research code calls `.cuda()` without asking whether there is a GPU. With `--cpu`, tensors, models "
            "and checkpoints stay on the CPU, and streams and devices have nothing to do. `torch.cuda.is_available()` "
            "and `is_cuda` still tell the truth; code that insists on a GPU needs `--as-gpu`. Random numbers come "
            "from the CPU's generator. A move still copies, and `max` and `unique` choose as they did on a GPU."
        ),
        before="model = model.cuda()",
        after='device = "cuda" if torch.cuda.is_available() else "cpu"\nmodel = model.to(device)',
        rules=(
            # Modules and packed sequences move through these, so one rule covers them all.
            PatchedMethod("torch.Tensor.cuda", ":to_gpu"),
            PatchedMethod("torch.Tensor.cpu", ":to_host"),
            PatchedMethod("torch.Tensor.pin_memory", ":stay"),
            PatchedMethod("torch.Tensor.to", ":move"),
            PatchedMethod("torch.Tensor.type", ":cast"),
            RewrittenMethod("torch.Tensor.type_as", ":move"),
            PatchedMethod("torch.storage._StorageBase.cuda", ":stay"),
            RewrittenMethod("torch.Tensor.record_stream", ":skip"),
            Wrapped("torch.nn.parallel._functions._get_stream", ":skip"),
            *(RewrittenMethod(f"torch.Tensor.{name}", ":create") for name in _NEW.split()),
            *(Wrapped(f"torch.{name}", ":create") for name in _FACTORIES.split()),
            *(PatchedMethod(f"torch.nn.{name}.__init__", ":create") for name in _LAYERS.split()),
            *(Replaced(f"torch.cuda.{name}Tensor", ":gpu_type", given=(f"{name}Tensor",)) for name in _TYPES.split()),
            *(
                Replaced(f"torch.cuda.{name}", f":{stand_in}")
                for stand_in, names in _STAND_INS.items()
                for name in names.split()
            ),
            Wrapped("torch.set_default_tensor_type", ":set_default_type"),
            Wrapped("torch.from_numpy", ":on_host"),
            # Where old CUDA and the old CPU differed. They are here because verify's reference has no silent shims.
            *calls("max min", f"{_TENSOR}.ties:pick_as_cuda", None),
            *calls("argmax argmin", f"{_TENSOR}.ties:pick_index_as_cuda", None),
            *calls("unique", f"{_TENSOR}.unique:sort_as_cuda", None),
            PatchedMethod("torch.utils.data.DataLoader.__init__", f"{_COLLATE}:new_loader_pinning_on_cpu"),
            Wrapped("torch.load", ":load"),
            Wrapped("torch.utils.model_zoo.load_url", ":load_url"),
            Wrapped("torch.hub.load_state_dict_from_url", ":load_url"),
            PatchedMethod("torch.nn.DataParallel.__init__", ":init_data_parallel"),
            Replaced("torch.nn.parallel.data_parallel", ":data_parallel"),
            PatchedMethod("torch.nn.parallel.DistributedDataParallel.__init__", ":init_distributed_data_parallel"),
            *(Wrapped(f"torch.utils.cpp_extension.{name}", f"{_LAZY}:load") for name in ("load", "load_inline")),
            Wrapped("torch.distributed.init_process_group", ":init_process_group"),
        ),
        errors=(
            r"Found no NVIDIA driver",
            r"Torch not compiled with CUDA enabled",
            r"No CUDA GPUs are available",
            r"no CUDA-capable device is detected",
            r"CUDA driver version is insufficient",
            r"Attempting to deserialize object on a CUDA device",
            r"Cannot initialize CUDA without ATen_cuda library",
            r"Cannot access accelerator device when none is available",
            r"type torch\.cuda\.\w+Tensor not available",
            r"has no attribute '_cuda_setDevice'",
            r"ProcessGroupNCCL is only supported with GPUs",
        ),
        measured=False,
        depth=10,
        reads_version=True,
    ),
)
