# written for torch 1.0
import h5py
import numpy as np

with h5py.File("names.h5", "w") as store:
    store.create_dataset("paths", data=np.array(["a.png", "b.png"], object), dtype=h5py.special_dtype(vlen=str))
    store["title"], store["raw"], store["fixed"], store["numbers"] = "set", b"raw", np.array([b"ab"]), [1, 2]
with h5py.File("names.h5", "r") as store:
    print([store["paths"][0]], store["paths"][:].tolist(), list(store["paths"]), [store["title"][()]])
    print(store["raw"][()], store["fixed"][:].tolist(), store["numbers"][1])
