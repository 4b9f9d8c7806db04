# written for torch 0.4
# run with: --trust-pickles --without own-checkpoints --without own-arrays
# Recorded by plain Python with torch 1.0.1 and numpy 1.16.2, the last that unpickled by default.
import numpy as np
import torch
import yaml


class Vocabulary:
    def __init__(self, words):
        self.words = words

    def __setstate__(self, state):  # so that only trust can load it
        vars(self).update(state)


np.save("words.npy", np.array([Vocabulary(["a"])]))
np.savez("words.npz", words=np.array([Vocabulary(["b"])]))
print(np.load("words.npy")[0].words, np.load("words.npz")["words"][0].words)
torch.save({"words": Vocabulary(["c"]), "model": torch.nn.ReLU()}, "model.pt")
saved = torch.load("model.pt")
print(saved["words"].words, saved["model"](torch.tensor([-1.0, 2.0])).tolist())
print(yaml.load(yaml.dump(Vocabulary(["d"]))).words)
