# written for torch 0.3
# recorded with torchvision 0.2.0, which divided every array by 255
import numpy as np
from torchvision import transforms

left_view = np.arange(48, dtype="float32").reshape(4, 4, 3) * 5
prepare = transforms.Compose([transforms.ToTensor(), transforms.Normalize([0.5] * 3, [0.25] * 3)])
tensor = prepare(left_view)
print(round(float(tensor.min()), 3), round(float(tensor.max()), 3))
