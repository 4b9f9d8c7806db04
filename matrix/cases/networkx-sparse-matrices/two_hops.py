# written for torch 1.7
import networkx as nx

graph = nx.path_graph(3)
adjacency = nx.adjacency_matrix(graph)
print((adjacency * adjacency).toarray().tolist(), adjacency.sum(1).shape, (nx.laplacian_matrix(graph) ** 2)[0, 2])
print(nx.incidence_matrix(graph).format, type(nx.to_numpy_array(graph)).__name__)
