# written for torch 1.7
from torch.optim.lr_scheduler import SAVE_STATE_WARNING

print("optimizer" in SAVE_STATE_WARNING)
