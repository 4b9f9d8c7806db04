# written for torch 1.0
import scipy.sparse as sp

matrix = sp.csr_matrix([[1, 2j], [0, 3]])
print(matrix.A.tolist(), matrix.tocoo().H.A.imag.tolist(), matrix.todense().A.shape)
links = sp.dok_matrix((2, 2))
links._update({(0, 1): 2.0})
print(links.A.tolist())
