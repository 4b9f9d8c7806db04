# written for torch 1.7
# needs: scipy
import numpy as np
import scipy.sparse as sp
import torch

# scipy's dok_matrix was itself the dict that held the entries
graph = sp.dok_matrix((3, 3), dtype=np.float32)
dict.update(graph, {(0, 1): 1.0, (1, 0): 1.0, (2, 1): 2.0})
print(graph.nnz, torch.from_numpy(graph.tocsr().toarray()).sum(1).tolist())
