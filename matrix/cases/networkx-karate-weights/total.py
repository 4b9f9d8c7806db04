# written for torch 1.0
# needs: networkx
import networkx as nx

print(nx.karate_club_graph().size("weight"))
