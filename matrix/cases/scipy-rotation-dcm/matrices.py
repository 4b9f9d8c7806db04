# written for torch 1.7
# needs: scipy
from scipy.spatial.transform import Rotation

matrix = Rotation.from_rotvec([0.1, 0.2, 0.3]).as_dcm()
print(matrix.round(4).tolist(), Rotation.from_dcm(matrix).as_rotvec().round(4).tolist())
