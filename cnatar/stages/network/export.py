"""The network as a graph for other tools."""

import networkx
from scipy import sparse

from cnatar.stages.network.edges import weights
from cnatar.types.analysis import Analysis


def to_networkx(analysis: Analysis) -> networkx.Graph:
    graph, nodes = networkx.Graph(), analysis.nodes
    for node, (lemma, sentence) in enumerate(zip(nodes.lemma.tolist(), nodes.sentence.tolist(), strict=True)):
        label = "".join(filter(str.isprintable, nodes.names[lemma]))  # XML cannot hold control characters.
        graph.add_node(node, label=label, sentence=sentence)
    for name, matrix in (
        ("weight", weights(analysis)),
        ("semantic", analysis.semantic),
        ("syntactic", analysis.syntactic),
    ):
        edges = sparse.triu(matrix, format="coo")
        graph.add_weighted_edges_from(
            zip(edges.row.tolist(), edges.col.tolist(), edges.data.tolist(), strict=True), name
        )
    return graph
