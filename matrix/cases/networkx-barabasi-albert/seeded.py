# written for torch 1.0
# needs: networkx
import networkx as nx

print(sorted(map(sorted, nx.barabasi_albert_graph(8, 3, seed=1).edges())))
