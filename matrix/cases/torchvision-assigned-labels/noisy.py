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
pictures.test_labels = [5, 6]
pictures.test_data = np.ones((2, 32, 32, 3), "uint8")
pictures.train_labels = [9, 9]  # of the other split
print(len(pictures), pictures[1][1], pictures[1][0].getpixel((0, 0)), pictures.train_labels)
