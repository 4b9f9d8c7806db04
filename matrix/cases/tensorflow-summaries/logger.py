# written for torch 1.0
# recorded with tensorboard-logger 0.1.0
import glob
import struct

import torch
from tensorboard_logger import configure, log_histogram, log_value

configure("logs", flush_secs=5)
for step, name in enumerate(["top 1", "top_1", "top 1", "_loss (val)"]):
    log_value(name, torch.tensor(0.5), step)
log_histogram("weights", [1, 2, 2, 6], 1)
log_histogram("counts", ([0, 1, 2], [3, 4]))

(path,) = glob.glob("logs/events.out.tfevents.*")
with open(path, "rb") as file:
    while file.peek(1):
        length, checksum = struct.unpack("<QI", file.read(12))
        print(checksum, file.read(length + 4)[9:-4].hex())  # without the time, and the checksum that covers it
