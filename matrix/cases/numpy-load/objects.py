# written for torch 0.4
# Recorded by plain Python with torch 1.0.1 and numpy 1.16.2, the last that unpickled by default.
import pickle

import numpy as np

np.save("settings.npy", {"mean": np.float32(0.5), "sizes": np.arange(3)})
settings = np.load("settings.npy").item()
print(float(settings["mean"]), settings["sizes"].tolist())

np.savez("boxes.npz", counts=np.arange(2), boxes=np.array([[1], [2, 3]], dtype=object))
with np.load("boxes.npz") as archive:
    print(archive["counts"].tolist(), archive["boxes"].tolist(), sorted(dict(archive)))

with open("cache.pt", "wb") as file:
    pickle.dump([{"name": "a", "image": np.eye(2, dtype=np.uint8)}], file)
with open("cache.pt", "rb") as file:
    print(np.load(file)[0]["image"].tolist())
