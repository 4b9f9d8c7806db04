# written for torch 1.0
# needs: scipy
from scipy import linalg, signal

print(signal.hann(4).round(4).tolist(), signal.hamming(3, sym=False).round(4).tolist(), signal.gaussian(3, 1).round(4))
print(linalg.tril([[1, 2], [3, 4]], -1).tolist(), linalg.kron(linalg.tril([[2]]), linalg.triu([[1, 2]])).tolist())
