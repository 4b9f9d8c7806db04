# written for torch 1.0
import hashlib
import os
import pickle

import numpy as np
from torchvision import datasets


def store(name, content):
    os.makedirs("blank", exist_ok=True)
    raw = pickle.dumps(content, 3)
    with open(os.path.join("blank", name), "wb") as file:
        file.write(raw)
    return [name, hashlib.md5(raw).hexdigest()]


META = {"filename": "meta", "key": "names", "md5": store("meta", {"names": ["a", "b"]})[1]}


class Blank(datasets.CIFAR10):
    """Used as a test set, since torchvision 0.2.1 insists on the real number of pictures."""

    base_folder = "blank"
    train_list = ()
    test_list = (store("test", {"data": np.zeros((10000, 3072), "uint8"), "labels": [1, 0, 1, 1] * 2500}),)
    meta = META


pictures = Blank(".", train=False)
print(pictures.test_data.shape, max(pictures.test_labels), hasattr(pictures, "train_data"))
pictures.test_data = pictures.test_data[:3]
pictures.test_labels = pictures.test_labels[1:4]
pictures.test_labels[2] = 7
print([pictures[index][1] for index in range(len(pictures))])
