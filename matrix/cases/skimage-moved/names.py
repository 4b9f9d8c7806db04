# written for torch 1.0
# needs: scikit-image
import numpy as np
from skimage import color, feature, util
from skimage.morphology import watershed
from skimage.morphology.selem import disk

grey = np.array([[0, 1, 3, 1, 0]], np.uint8)
print(watershed(grey, np.array([[1, 0, 0, 0, 2]]))[0, [0, 1, 3, 4]], disk(1).sum(), util.pad(grey, 1, "edge").shape)
print(color.rgb2grey(color.grey2rgb(grey)).round(4).tolist())
print(feature.greycoprops(feature.greycomatrix(grey, [1], [0], 4, normed=True), "contrast").tolist())
