"""networkx's methods and functions that are gone, and the types of its matrices."""

import pickle
from typing import Any, Iterator

import networkx as nx

from torchcompat import effects
from torchcompat._typing import Function

node = property(lambda graph: graph.nodes)


def method(name: str) -> Function:
    return lambda self, *args, **kwargs: getattr(nx, name)(self, *args, **kwargs)


def subgraphs(components: str) -> Function:
    def each(G: Any, copy: bool = True) -> Iterator[Any]:
        views = map(G.subgraph, getattr(nx, components)(G))
        return (view.copy() if copy else view for view in views)

    return each


def _as_matrix(array: Any) -> Any:
    from scipy import sparse

    return getattr(sparse, f"{array.format}_matrix")(array)


def sparse_matrix(original: Function, *args: Any, **kwargs: Any) -> Any:
    effects.note("networkx-sparse-matrices")
    return _as_matrix(original(*args, **kwargs))


def to_scipy_sparse_matrix(*args: Any, **kwargs: Any) -> Any:
    return _as_matrix(nx.to_scipy_sparse_array(*args, **kwargs))


def adj_matrix(G: Any, nodelist: Any = None, weight: Any = "weight") -> Any:
    return to_scipy_sparse_matrix(G, nodelist, weight=weight)


def to_numpy_matrix(*args: Any, **kwargs: Any) -> Any:
    import numpy as np

    return np.asmatrix(nx.to_numpy_array(*args, **kwargs))


def info(G: Any, n: Any = None) -> str:
    """In the words of the last releases that had it."""
    if n is None:
        return str(G)
    neighbours = " ".join(map(str, G.neighbors(n)))
    return f"Node {n} has the following properties:\nDegree: {G.degree(n)}\nNeighbors: {neighbours}"


read_gpickle = nx.utils.open_file(0, mode="rb")(lambda path: pickle.load(path))


@nx.utils.open_file(1, mode="wb")  # type: ignore[untyped-decorator]
def write_gpickle(G: Any, path: Any, protocol: int = pickle.HIGHEST_PROTOCOL) -> None:
    pickle.dump(G, path, protocol)


def node_link_graph(original: Function, data: Any, *args: Any, **kwargs: Any) -> Any:
    if "edges" not in kwargs and "edges" not in data and "links" in data:
        effects.note("networkx-node-link")
        kwargs["edges"] = "links"
    return original(data, *args, **kwargs)
