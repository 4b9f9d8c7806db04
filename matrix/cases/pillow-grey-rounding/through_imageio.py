# written for torch 1.0
import imageio
import numpy as np

imageio.imwrite("a.png", np.random.RandomState(0).randint(0, 256, (2, 6, 3)).astype(np.uint8))
print(imageio.imread("a.png", pilmode="L").tolist())
