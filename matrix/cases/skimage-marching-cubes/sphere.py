# written for torch 1.0
# needs: scikit-image
import numpy as np
from skimage import measure

radius = np.sqrt((np.mgrid[-4:5, -4:5, -4:5] ** 2).sum(0))
points, faces, _, _ = measure.marching_cubes_lewiner(radius, 2.5, (1.0, 2.0, 1.0), step_size=1, use_classic=False)
print(points.shape, faces.shape, round(float(points.std()), 3))
