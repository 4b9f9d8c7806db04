# written for torch 0.4
from torch.utils.ffi import create_extension

create_extension("_ext.nms", headers=[], sources=[])
