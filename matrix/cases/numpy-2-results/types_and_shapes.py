# written for torch 1.7
import numpy as np

signal = np.array([1, 2, 4], np.float32)
print(np.fft.fft(signal).dtype, np.fft.irfft(np.fft.rfft(signal).astype("F")).dtype, np.fft.fft2([[1, 2]]).tolist())
print(np.linspace(signal[0], signal[1], 3).dtype, np.linspace(0, 1, 2, dtype="f").dtype)
labels = np.array([[5, 9], [9, 9]])
print(np.unique(labels, return_inverse=True)[1], np.unique(labels, True, True, True)[2], np.unique(labels))
grid = np.meshgrid([0, 1], [2, 3])
grid.append(1)
print(isinstance(grid, list), grid[0].tolist(), np.gradient(labels)[1].tolist(), np.gradient(signal).tolist())
print(np.genfromtxt(["a 2"], dtype=None).tolist(), np.loadtxt(["7 2"], converters={0: lambda field: field[0]}))
matrices = np.stack([np.eye(2), 2 * np.eye(2)])
print(np.linalg.solve(matrices, labels).tolist(), np.linalg.solve(matrices[1], labels).tolist())
