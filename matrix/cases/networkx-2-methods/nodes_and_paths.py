# written for torch 1.0
import networkx as nx

graph = nx.DiGraph()
graph.add_path([0, 1, 1], weight=2)
graph.add_star([5, 6])
for n in graph:
    graph.node[n]["feature"] = n * 0.5
print([graph.node[n]["feature"] for n in graph], list(graph.selfloop_edges()), graph.number_of_selfloops())
parts = list(nx.connected_component_subgraphs(graph.to_undirected()))
parts[0].add_node(9)
print([sorted(part) for part in parts], len(graph), len(list(nx.weakly_connected_component_subgraphs(graph, False))))
