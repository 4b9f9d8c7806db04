# written for torch 1.0
import h5py

with h5py.File("new.h5") as store:
    store["a"] = [1]
with h5py.File("new.h5") as store:
    store["b"] = [2]
with h5py.File("new.h5", "r") as store:
    print(sorted(store), store.mode)
