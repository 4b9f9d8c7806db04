# written for torch 1.7
import networkx as nx
import numpy as np

graph = nx.from_numpy_matrix(np.matrix([[0, 2, 0], [2, 0, 1], [0, 1, 0]]))
dense, sparse = nx.to_numpy_matrix(graph, [2, 1, 0]), nx.to_scipy_sparse_matrix(graph, format="coo")
print((dense * dense).tolist(), (sparse * sparse).toarray().tolist(), sparse.format, nx.adj_matrix(graph).sum(1).shape)
nx.write_gpickle(nx.from_scipy_sparse_matrix(sparse, create_using=nx.OrderedDiGraph()), "graph.gz")
print(sorted(nx.read_gpickle("graph.gz").edges), nx.info(graph, 1).splitlines()[1:])
