# written for torch 1.0
# needs: scikit-image
import numpy as np
from skimage import color, feature, measure, morphology, transform

mask = np.zeros((7, 7), bool)
mask[2, 2] = mask[3, 3] = mask[3, 4] = True
print(measure.label(mask, neighbors=4).max(), measure.label(mask, neighbors=8).max(), measure.label(mask).max())
print(morphology.binary_dilation(mask, selem=np.ones((3, 3))).sum(), morphology.binary_dilation(mask).sum())
print(feature.peak_local_max(mask * np.arange(7.0), indices=False).nonzero()[1].tolist())
morphology.remove_small_objects(mask, 2, in_place=True)
print(mask.sum(), color.rgb2gray(mask * 1.0).shape, color.rgb2gray(np.ones((1, 1, 4))).round(4).tolist())
print(transform.SimilarityTransform(None, 2, 0.1, (1, 2)).params.round(4).tolist())
