# written for torch 1.4
import os

from PIL import Image
from torchvision import datasets

for name in ("cats", "dogs", "owls"):
    os.makedirs(os.path.join("pets", name))
    Image.new("L", (1, 1)).save(os.path.join("pets", name, "0.png"))


class WithoutCats(datasets.ImageFolder):
    def _find_classes(self, folder):
        names = super()._find_classes(folder)[0][1:]
        return names, {name: number for number, name in enumerate(names)}


for pets in (WithoutCats("pets"), datasets.ImageFolder("pets")):
    print(pets.classes, pets.targets)
