"""Stage 3, the contextual network: a node for each use of a content word, joined by meaning and by syntax."""

from cnatar.stages.network import edges, neighbours
from cnatar.types.analysis import Analysis


def network(analysis: Analysis, delta: float) -> Analysis:
    """`delta` is the least cosine of a semantic edge."""
    nodes, tokens, settings = analysis.nodes, analysis.tokens, analysis.settings
    pairs = neighbours.close_pairs(analysis.word_vectors, nodes.lemma, delta, centred=settings.centred)
    if settings.syntax == "window":
        related = edges.related_by_window(nodes.sentence)
    else:
        related = edges.related_by_dependency(tokens.head, tokens.content)
    return analysis.adding(
        semantic=edges.semantic_edges(pairs, len(nodes.token)),
        syntactic=edges.syntactic_edges(related, pairs, nodes.lemma, nodes.sentence),
    )
