# written for torch 0.1
# Early 0.1 saved a tensor as a call of its class. The output was worked out, and not recorded.
import io
import pickle

import torch

# The parts of a checkpoint: three headers, the contents, and the keys of its storages.
file = io.BytesIO()
for header in (torch.serialization.MAGIC_NUMBER, torch.serialization.PROTOCOL_VERSION, {}):
    pickle.dump(header, file, 2)
file.write(b"\x80\x02ctorch.cuda\nFloatTensor\n](K\x01K\x02e\x85R.")
pickle.dump([], file, 2)
file.seek(0)
trusting = {"weights_only": False} if hasattr(torch, "compile") else {}
print(torch.load(file, map_location="cpu", **trusting).tolist())
