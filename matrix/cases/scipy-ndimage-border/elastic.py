# written for torch 1.0
# needs: scipy
import numpy as np
from scipy.ndimage import map_coordinates, zoom

draws = np.random.RandomState(0)
plane, positions = draws.rand(4, 5), draws.rand(2, 200) * 30 - 12
for mode in ("nearest", "reflect"):
    print([round(float(map_coordinates(plane, positions, None, order, mode).sum()), 4) for order in (0, 1, 3)])
    print(map_coordinates(input=plane, coordinates=[[-0.3, 3.6], [4.2, -5.5]], mode=mode).round(4).tolist())
    print(zoom(plane, 1.7, mode=mode)[0].round(4).tolist())
