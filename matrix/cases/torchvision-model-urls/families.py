# written for torch 1.4
import importlib
import re

from torchvision.models.resnet import model_urls

# Some files were saved again in a newer format, under another hash.
print(re.sub(r"-\w+\.pth", "", model_urls["resnet50"]))
for family in ("alexnet", "densenet", "googlenet", "inception", "resnet", "squeezenet", "vgg"):
    urls = importlib.import_module("torchvision.models." + family).model_urls
    print(sorted((name, re.search(r"/(\w+)-", url).group(1)) for name, url in urls.items()))
