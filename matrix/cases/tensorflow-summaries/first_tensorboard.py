# written for torch 1.0
# recorded with tensorboard 1.0.0a6
import glob
import struct

import numpy as np
import torch
from tensorboard import FileWriter, summary

writer = FileWriter("logs")
writer.add_summary(summary.scalar("/D loss (real)", torch.tensor(0.5)), 3)
writer.add_summary(summary.histogram("weights", np.array([-2, 0, 0.5, 0.5, 1000])), 4)
writer.flush()
writer.close()

(path,) = glob.glob("logs/events.out.tfevents.*")
with open(path, "rb") as file:
    file.read(struct.unpack("<Q", file.read(8))[0] + 8)  # the first event lacked the version
    while file.peek(1):
        length, checksum = struct.unpack("<QI", file.read(12))
        print(checksum, file.read(length + 4)[9:-4].hex())  # without the time, and the checksum that covers it
