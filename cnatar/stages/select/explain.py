"""Why a sentence ranked as it did, in terms that a reader can check."""

import numpy as np
from scipy import sparse

from cnatar.stages.network.edges import weights
from cnatar.types.analysis import Analysis
from cnatar.types.arrays import membership

KEYWORDS = 4
TIES = 3


def keywords(analysis: Analysis) -> list[tuple[str, ...]]:
    """Each sentence's heaviest words, as it spells them: "data", and not the lemma "datum"."""
    nodes, tokens = analysis.nodes, analysis.tokens
    shape = len(analysis.sentences), len(nodes.names)
    totals = sparse.csr_array((analysis.word_scores, (nodes.sentence, nodes.lemma)), shape=shape)
    uses = zip(nodes.sentence.tolist(), nodes.lemma.tolist(), strict=True)
    token_of = dict(zip(uses, tokens.referent[nodes.token].tolist(), strict=True))

    def spelling(token: int) -> str:
        return analysis.sentences[tokens.sentence[token]].text[tokens.start[token] : tokens.end[token]]

    rows = enumerate(_heaviest(totals, KEYWORDS))
    return [tuple(spelling(token_of[sentence, lemma]) for lemma in row) for sentence, row in rows]


def ties(analysis: Analysis) -> list[tuple[int, ...]]:
    """For each sentence, the others with which it shares the most weight of edges."""
    members = membership(analysis.nodes.sentence, len(analysis.sentences))
    shared = members @ weights(analysis) @ members.T
    rows = _heaviest(sparse.csr_array(shared), TIES + 1)
    return [tuple(other for other in row if other != own)[:TIES] for own, row in enumerate(rows)]


def _heaviest(matrix: sparse.csr_array, count: int) -> list[list[int]]:
    matrix.sort_indices()
    rows = zip(matrix.indptr[:-1].tolist(), matrix.indptr[1:].tolist(), strict=True)
    return [matrix.indices[a:b][np.argsort(-matrix.data[a:b], kind="stable")[:count]].tolist() for a, b in rows]
