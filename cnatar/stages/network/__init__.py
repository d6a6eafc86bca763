"""Stage 3, the contextual network: a node for each use of a content word, joined by meaning and by syntax."""

from cnatar.stages.network import edges, neighbours
from cnatar.types.analysis import Analysis


def network(analysis: Analysis, delta: float, device: str = "cpu") -> Analysis:
    """`delta` is the least cosine of a semantic edge."""
    nodes, tokens, settings = analysis.nodes, analysis.tokens, analysis.settings
    vectors = neighbours.centred(analysis.word_vectors) if settings.centred else analysis.word_vectors
    pairs = neighbours.close_pairs(vectors, nodes.lemma, delta, device)
    if settings.syntax == "window":
        related = edges.related_by_window(nodes.sentence)
    else:
        related = edges.related_by_dependency(tokens.head, tokens.content)
    return analysis.adding(
        semantic=edges.semantic_edges(pairs, len(nodes.token)),
        syntactic=edges.syntactic_edges(related, pairs, nodes.lemma, nodes.sentence),
    )
