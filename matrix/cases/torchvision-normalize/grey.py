# written for torch 1.0
from PIL import Image
from torchvision import transforms

prepare = transforms.Compose([transforms.ToTensor(), transforms.Normalize((0.5, 0.5, 0.5), (0.5, 0.5, 0.5))])
print(prepare(Image.new("RGB", (1, 1)).convert("L")).tolist())
