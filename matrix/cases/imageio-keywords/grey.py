# written for torch 1.0
import imageio
import numpy as np

imageio.imwrite("view.png", np.arange(6, dtype="uint8").reshape(1, 2, 3) * 45)
print(imageio.imread("view.png", ignoregamma=True).tolist(), imageio.imread("view.png").shape)
print(imageio.imread("view.png", as_gray=True).astype(float).round(3).tolist())
print(imageio.imread("view.png", as_gray=False, pilmode="RGBA").shape)
