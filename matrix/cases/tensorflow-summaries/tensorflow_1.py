# written for torch 1.0
# recorded with tensorflow 1.13.1
import glob
import struct

import numpy as np
import tensorflow as tf
import torch

writer = tf.summary.FileWriter("logs")
for step, loss in enumerate([0.0, torch.tensor(0.25).item(), np.float32(-3), 1e300]):
    writer.add_summary(tf.Summary(value=[tf.Summary.Value(tag="loss/é", simple_value=loss)]), step * 200)

picture = tf.Summary.Image(encoded_image_string=b"not decoded", height=2, width=300)
writer.add_summary(tf.Summary(value=[tf.Summary.Value(tag="picture/0", image=picture)]), np.int64(-1))

histogram = tf.HistogramProto()
histogram.min, histogram.max, histogram.num = -1.0, 2.0, 3
histogram.bucket_limit.extend([0.5, 2.0])
for count in np.array([2, 1]):
    histogram.bucket.append(count)
summary = tf.Summary()
summary.value.add(tag="weights", histo=histogram)
value = summary.value.add()
value.tag, value.simple_value = "rate", 0.1
writer.add_summary(summary.SerializeToString(), global_step=7)
writer.flush()

(path,) = glob.glob("logs/events.out.tfevents.*")
with open(path, "rb") as file:
    while file.peek(1):
        length, checksum = struct.unpack("<QI", file.read(12))
        print(checksum, file.read(length + 4)[9:-4].hex())  # without the time, and the checksum that covers it
