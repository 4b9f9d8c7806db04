# written for torch 1.0
import numpy as np
from scipy import misc, ndimage

misc.imsave(name="ramp.png", arr=np.arange(6).reshape(2, 3), format="png")
print(ndimage.imread(fname="ramp.png", flatten=True).tolist(), misc.factorialk(5, 3))
