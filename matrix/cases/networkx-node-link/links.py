# written for torch 1.7
import networkx as nx
from networkx.readwrite import json_graph

graph = json_graph.node_link_graph({"nodes": [{"id": 0}, {"id": 1}], "links": [{"source": 0, "target": 1}]})
print(graph.size(), nx.node_link_graph(nx.node_link_data(graph)).size())
