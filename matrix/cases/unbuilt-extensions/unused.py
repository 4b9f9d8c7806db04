# written for torch 1.0
from torch_cluster import knn_graph
from torch_sparse import spmm

print(callable(knn_graph), callable(spmm))
