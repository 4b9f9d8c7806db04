"""The CPU, passed off as one GPU."""

from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import PatchedMethod, Replaced, RewrittenMethod, Wrapped

_CPU = "torchcompat.legacy.torch.cuda"
_MEMORY = "max_memory_reserved memory_reserved"
_QUESTIONS = """
    get_device_capability get_device_properties get_rng_state get_rng_state_all initial_seed mem_get_info
    set_rng_state set_rng_state_all
"""
# Each function, and the module of `torch.nn.parallel` that defines it.
_PARALLEL = {
    "gather": "scatter_gather",
    "scatter": "scatter_gather",
    "scatter_kwargs": "scatter_gather",
    "replicate": "replicate",
    "parallel_apply": "parallel_apply",
}

RECORDS = (
    Break(
        id="as-gpu",
        kind=Kind.OPTIONAL,
        since="0",
        summary="the code stops unless it sees a GPU; `--as-gpu` shows it one, and runs on the CPU",
        explanation=(
            "It is `--cpu`, and the project's own files also see one GPU: `torch.cuda.is_available()` is true, the "
            "device has properties and a generator, which is the CPU's, and `nn.parallel` works on that one device. "
            "Libraries see the truth. A tensor's `is_cuda` stays false, so code that has a path for the CPU beside "
            "its CUDA extension takes it."
        ),
        before="assert torch.cuda.is_available()",
        after='device = "cuda" if torch.cuda.is_available() else "cpu"',
        rules=(
            Replaced("torch.cuda.is_available", ":yes"),
            Replaced("torch.cuda.is_initialized", ":yes"),
            Replaced("torch.backends.cudnn.is_available", ":yes"),
            Replaced("torch.cuda.init", f"{_CPU}:nothing"),
            *(Replaced(f"torch.cuda.{name}", f"{_CPU}:zero") for name in _MEMORY.split()),
            *(Replaced(f"torch.cuda.{name}", f":{name}") for name in _QUESTIONS.split()),
            Wrapped("torch.set_default_device", ":set_default_device"),
            RewrittenMethod("torch.Tensor.get_device", ":get_device"),
            *(Replaced(f"torch.nn.parallel.{module}.{name}", f":{name}") for name, module in _PARALLEL.items()),
            PatchedMethod("torch.nn.DataParallel.__init__", ":init_data_parallel"),
            *(
                PatchedMethod(f"torch.nn.DataParallel.{name}", f":{name}_method")
                for name in ("gather", "scatter", "replicate", "parallel_apply")
            ),
            *(
                PatchedMethod(f"torch.nn.parallel._functions.{name}.apply", f":apply_{name.lower()}")
                for name in ("Broadcast", "Gather", "ReduceAddCoalesced", "Scatter")
            ),
        ),
        errors=(r"(?i)AssertionError: (no (gpu|cuda)|(gpu|cuda) (is )?(not |un)available)",),
        measured=False,
        depth=9,
        implies=("cpu",),
    ),
)
