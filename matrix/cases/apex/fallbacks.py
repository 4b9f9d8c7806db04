# written for torch 1.0
# not recorded: this is what any torch prints without apex
try:
    from apex import amp

    mixed_precision = bool(amp)
except Exception:
    mixed_precision = False

try:
    from apex.normalization.fused_layer_norm import FusedLayerNorm as LayerNorm
except ImportError:
    from torch.nn import LayerNorm

print(mixed_precision, LayerNorm.__name__)
