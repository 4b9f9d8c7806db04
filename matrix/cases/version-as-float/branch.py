# written for torch 1.0
import torchvision

# From 0.5 to 0.9 the version was read rightly, and before 0.5 there was no such helper to import.
if float(torchvision.__version__[:3]) < 0.7 and hasattr(torchvision, "ops") and hasattr(torchvision.ops, "ps_roi_pool"):
    from torchvision.ops import _new_empty_tensor

    print(callable(_new_empty_tensor))
