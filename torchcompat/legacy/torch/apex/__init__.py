"""NVIDIA's apex of 2019 and 2020, in plain torch."""

from pathlib import Path
from typing import Any, Dict, Optional

from torchcompat.legacy.torch.apex import amp, normalization, optimizers, parallel

# For models that the project itself casts to half precision. Code imports them whether or not it does so.
_HALF_ONLY = """
    BN_convert_float DynamicLossScaler FP16Model FP16_Optimizer LossScaler convert_module convert_network
    master_params_to_model_params model_grads_to_master_grads network_to_half prep_param_lists tofp16
"""


def is_nvidias(folder: Path) -> bool:
    """The `apex` on PyPI is an unrelated package, and a clone that was never installed has the package inside it."""
    return (folder / "optimizers").is_dir()


def names(pin: Optional[str]) -> Dict[str, Any]:
    fused = {name: value for name, value in vars(optimizers).items() if name.startswith("Fused")}
    layer_norm = {"FusedLayerNorm": normalization.FusedLayerNorm}
    return {
        "amp": amp_names(pin),
        "parallel": parallel_names(pin),
        "fp16_utils": fp16_names(pin),
        "optimizers": {
            **fused,
            **{f"fused_{name[len('Fused') :].lower()}": {name: value} for name, value in fused.items()},
            "FP16_Optimizer": _refusing("FP16_Optimizer"),
        },
        "normalization": {**layer_norm, "fused_layer_norm": layer_norm},
        "multi_tensor_apply": {"multi_tensor_applier": _refusing("multi_tensor_applier", available=False)},
    }


def amp_names(pin: Optional[str]) -> Dict[str, Any]:
    state = amp.Amp()
    methods = ("initialize", "scale_loss", "state_dict", "load_state_dict")
    found = {name: getattr(state, name) for name in methods}
    for kind in ("float", "half", "promote"):  # float32 is safe for all three
        found.update({f"{kind}_function": amp.float_function, f"register_{kind}_function": state.register_function})
    found.update(master_params=amp.master_params, disable_casts=amp.disable_casts, init=amp.Handle, _amp_state=state)
    return found


def parallel_names(pin: Optional[str]) -> Dict[str, Any]:
    distributed = {"DistributedDataParallel": parallel.DistributedDataParallel, "Reducer": parallel.Reducer}
    batch_norm = {"SyncBatchNorm": normalization.SyncBatchNorm}
    return {
        **distributed,
        **batch_norm,
        "distributed": distributed,
        "optimized_sync_batchnorm": batch_norm,
        "sync_batchnorm": batch_norm,
        "LARC": {"LARC": optimizers.LARC},
        "convert_syncbn_model": normalization.convert_syncbn_model,
        "create_syncbn_process_group": parallel.create_syncbn_process_group,
    }


def fp16_names(pin: Optional[str]) -> Dict[str, Any]:
    found = {"to_python_float": _to_python_float, **{name: _refusing(name) for name in _HALF_ONLY.split()}}
    return {**found, "__all__": list(found)}


def _to_python_float(t: Any) -> Any:
    return t.item() if hasattr(t, "item") else t[0]


def _refusing(name: str, **attributes: Any) -> type:
    """A class, which also serves in `isinstance`."""

    def refuse(*args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError(f"torchcompat's stand-in for apex has no {name}; turn the project's fp16 option off")

    return type(name, (), {"__new__": refuse, **attributes})
