"""Code that expects a GPU."""

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Member, Method, Replaced, Wrapped

_CPU = "torchcompat.legacy.cpu"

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
        library="torch",
        since="0",
        summary="the code asks for a GPU by name; `--cpu` runs it on the CPU",
        explanation=(
            "Much research code calls `.cuda()` without asking whether there is a GPU. With `--cpu`, tensors, models "
            "and checkpoints stay on the CPU, and streams and devices have nothing to do. `torch.cuda.is_available()` "
            "and `is_cuda` still tell the truth. Random numbers come from the CPU's generator, and `.cuda()` returns "
            "the tensor itself where a GPU would have got a copy."
        ),
        before="model = model.cuda()",
        after='device = "cuda" if torch.cuda.is_available() else "cpu"\nmodel = model.to(device)',
        rules=(
            # Modules and packed sequences move through these, so one rule covers them all.
            Member("torch.Tensor.cuda", f"{_CPU}:stay"),
            Member("torch.Tensor.pin_memory", f"{_CPU}:stay"),
            Member("torch.Tensor.to", f"{_CPU}:move"),
            Member("torch.Tensor.type", f"{_CPU}:with_cpu_types"),
            Member("torch.storage._StorageBase.cuda", f"{_CPU}:stay"),
            Method("torch.Tensor.record_stream", f"{_CPU}:skip"),
            *(Method(f"torch.Tensor.{name}", f"{_CPU}:create") for name in _NEW.split()),
            *(Wrapped(f"torch.{name}", f"{_CPU}:create") for name in _FACTORIES.split()),
            *(Member(f"torch.nn.{name}.__init__", f"{_CPU}:create") for name in _LAYERS.split()),
            *(Replaced(f"torch.cuda.{name}Tensor", f"torch:{name}Tensor") for name in _TYPES.split()),
            *(
                Replaced(f"torch.cuda.{name}", f"{_CPU}:{stand_in}")
                for stand_in, names in _STAND_INS.items()
                for name in names.split()
            ),
            Wrapped("torch.set_default_tensor_type", f"{_CPU}:with_cpu_types"),
            Wrapped("torch.load", f"{_CPU}:load"),
            Wrapped("torch.utils.model_zoo.load_url", f"{_CPU}:load_url"),
            Wrapped("torch.hub.load_state_dict_from_url", f"{_CPU}:load_url"),
            Member("torch.nn.DataParallel.__init__", f"{_CPU}:init_data_parallel"),
            Replaced("torch.nn.parallel.data_parallel", f"{_CPU}:data_parallel"),
            Member("torch.nn.parallel.DistributedDataParallel.__init__", f"{_CPU}:init_distributed_data_parallel"),
            Wrapped("torch.distributed.init_process_group", f"{_CPU}:init_process_group"),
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
    ),
)
