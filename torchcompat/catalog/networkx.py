"""networkx's methods and functions that are gone, and the types of its matrices."""

from torchcompat.catalog import _conditions
from torchcompat.catalog._shorthand import named, naming, wrapped
from torchcompat.catalog.record import Break, Kind
from torchcompat.catalog.rules import Missing, MissingAttribute, Rename, Wrapped

_METHODS = "add_cycle add_path add_star nodes_with_selfloops number_of_selfloops selfloop_edges"
_COMPONENTS = "connected weakly_connected strongly_connected biconnected"
_RENAMED = {
    "from_numpy_matrix": "from_numpy_array",
    "from_scipy_sparse_matrix": "from_scipy_sparse_array",
    "pagerank_scipy": "pagerank",
    **{f"Ordered{kind}Graph": f"{kind}Graph" for kind in ("", "Di", "Multi", "MultiDi")},
}
_REWRITTEN = "adj_matrix info read_gpickle to_numpy_matrix to_scipy_sparse_matrix write_gpickle"
_MATRICES = "adjacency_matrix incidence_matrix laplacian_matrix normalized_laplacian_matrix"

RECORDS = (
    Break(
        id="networkx-2-methods",
        kind=Kind.LOUD,
        since="2.4",
        summary="a graph has no `node`, `add_path` or `selfloop_edges`",
        explanation="`node` is `nodes`, and the others are functions. `connected_component_subgraphs` and the like "
        "gave a copy of each component.",
        before='graph.node[n]["feature"] = 1',
        after='graph.nodes[n]["feature"] = 1',
        rules=(
            MissingAttribute("networkx.Graph.node", ":node"),
            *(MissingAttribute(f"networkx.Graph.{name}", ":method", given=(name,)) for name in _METHODS.split()),
            *(
                Missing(f"networkx.{kind}_component_subgraphs", ":subgraphs", given=(f"{kind}_components",))
                for kind in _COMPONENTS.split()
            ),
        ),
        errors=(
            rf"Graph' object has no attribute '(node|{'|'.join(_METHODS.split())})'",
            r"module '?networkx'? has no attribute '?\w+_component_subgraphs",
        ),
    ),
    Break(
        id="networkx-3-functions",
        kind=Kind.LOUD,
        since="3.0",
        summary="`from_numpy_matrix`, `to_scipy_sparse_matrix`, `read_gpickle` and the like are gone",
        explanation="Their successors end in `_array`. Those that give arrays are no drop-in, since `*` multiplies "
        "matrices as matrices and arrays by the element.",
        before="graph = nx.from_numpy_matrix(adjacency)",
        after="graph = nx.from_numpy_array(adjacency)",
        rules=(
            *(
                Missing(f"networkx.{old}", f"networkx:{new}", edit=Rename(f"networkx.{new}"))
                for old, new in _RENAMED.items()
            ),
            *(Missing(f"networkx.{name}", f":{name}") for name in _REWRITTEN.split()),
        ),
        errors=(rf"module '?networkx'? has no attribute '?({'|'.join((*_RENAMED, *_REWRITTEN.split()))})\b",),
    ),
    Break(
        id="networkx-sparse-matrices",
        kind=Kind.SILENT,
        since="3.0",
        summary="`adjacency_matrix` gives a sparse array, for which `*` is by the element",
        explanation="It and the Laplacians gave sparse matrices, for which `*` and `**` are matrix products and a sum "
        "keeps both axes.",
        before="adjacency = nx.adjacency_matrix(graph)",
        after="adjacency = scipy.sparse.csr_matrix(nx.adjacency_matrix(graph))",
        rules=wrapped("networkx", _MATRICES, ":sparse_matrix", when=_conditions.is_called),
    ),
    Break(
        id="networkx-node-link",
        kind=Kind.LOUD,
        since="3.6",
        summary='`node_link_graph` looks for "edges", and files have "links"',
        explanation="The graphs that were published as JSON, such as GraphSAGE's, have the old key.",
        before="graph = json_graph.node_link_graph(data)",
        after='graph = json_graph.node_link_graph(data, edges="links")',
        rules=(Wrapped("networkx.node_link_graph", ":node_link_graph", when=_conditions.lacking("edges", 3)),),
        errors=(r"node_link_graph[\s\S]{0,600}KeyError: 'edges'",),
    ),
    named(
        "networkx-barabasi-albert",
        "2.6",
        "`barabasi_albert_graph` draws other graphs for a seed",
        "graph = nx.barabasi_albert_graph(20, 3, seed=1)",
        naming("networkx.barabasi_albert_graph"),
    ),
    named(
        "networkx-karate-weights",
        "2.7",
        "the edges of `karate_club_graph` have weights",
        "adjacency = nx.adjacency_matrix(nx.karate_club_graph())",
        naming("networkx.karate_club_graph"),
    ),
)
