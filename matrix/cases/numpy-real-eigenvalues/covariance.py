# written for torch 1.7
import numpy as np

covariance = np.array([[2.0, 1.0], [1.0, 3.0]])
values, vectors = np.linalg.eig(covariance)
print(values.round(4).tolist(), vectors.dtype, np.linalg.eigvals(covariance.astype("f")).dtype)
print(np.linalg.eigvals([[0, -1], [1, 0]]).dtype, np.linalg.eig(covariance + 0j)[0].dtype)
