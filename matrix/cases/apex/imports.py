# written for torch 1.0
# not recorded: apex's layer needs its CUDA kernel
import torch

try:
    from apex.fp16_utils import to_python_float
    from apex.multi_tensor_apply import multi_tensor_applier
    from apex.normalization.fused_layer_norm import FusedLayerNorm
    from apex.optimizers import FP16_Optimizer, FusedAdam
    from apex.parallel import DistributedDataParallel

    import apex
except ImportError:
    raise ImportError("Please install apex") from None

print([each.__name__ for each in (FP16_Optimizer, FusedAdam, DistributedDataParallel)], multi_tensor_applier.available)
print(apex.normalization.FusedLayerNorm is FusedLayerNorm)
layer = FusedLayerNorm(2, eps=3)
print(layer(torch.tensor([1.0, 3.0])).tolist(), isinstance(layer, torch.nn.LayerNorm), to_python_float(layer.weight[0]))
