# written for torch 1.4
import os

from PIL import Image
from torchvision import datasets

for name in ("cats", "dogs", "owls"):
    os.makedirs(os.path.join("pets", name))
    Image.new("L", (1, 1)).save(os.path.join("pets", name, "0.png"))
os.makedirs(os.path.join("pets", ".ipynb_checkpoints"))
pets = datasets.ImageFolder("pets")
print(pets.classes, [label for _, label in pets.samples])
