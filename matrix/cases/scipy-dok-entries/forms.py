# written for torch 1.7
# needs: scipy
import copy
import pickle

import scipy.sparse as sp

graph = sp.dok_matrix((2, 3))
graph[0, 0] = 5
dict.update(graph, {(0, 0): 1.0, (1, 2): 2.0})
graph[1, 2] += 1
graph._update({(0, 1): 4.0})
for each in (graph, pickle.loads(pickle.dumps(graph)), copy.deepcopy(graph), graph.T.T):
    print(len(each), each.tocoo().toarray().tolist())
