# written for torch 1.7
# needs: scikit-image
import numpy as np
from skimage import io

io.imsave("out.png", np.linspace(0, 1, 12).reshape(2, 2, 3))
print(io.imread("out.png").ravel().tolist())
