# written for torch 0.4.1
# needs: skimage
# scikit-image 0.14 wrote a grey float image as a 16-bit PNG. The .out is torch 1.0.1 with scikit-image 0.14.5.
import os
import tempfile

import numpy as np
from PIL import Image
from skimage.io import imsave

path = os.path.join(tempfile.mkdtemp(), "a.png")
imsave(path, np.linspace(0, 1, 4, dtype="float32").reshape(2, 2))
print(np.array(Image.open(path)).tolist())
