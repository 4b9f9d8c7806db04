# written for torch 1.0
# Recorded by plain Python with numpy 1.16.2, the last that unpickled by default.
import numpy as np


class Sample:
    def __init__(self, label):
        self.label = label

    def __setstate__(self, state):  # so that only trust can load it
        vars(self).update(state)


np.save("one", [Sample(1)])
np.savez("two", numbers=[1, 2], samples=np.array([Sample(2)]))
np.savez_compressed("three.npz", Sample(3))
print(np.load("one.npy")[0].label, np.load("two.npz")["samples"][0].label, np.load("three.npz")["arr_0"].item().label)
