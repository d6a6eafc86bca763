"""How much each sentence has to do with a question."""

import numpy as np

from cnatar.types.analysis import Analysis
from cnatar.types.arrays import Floats, z_scores
from cnatar.types.query import Query

SHARED_WORDS = 0.08  # Their share beside meaning. A rare word's few holders stand out even so.
OWN = 0.4  # A sentence's own share beside its neighbours': an answer runs on without naming its subject again.
_SPREAD = 0.77 ** np.abs(np.arange(-20, 21))


def relevance(analysis: Analysis, query: Query) -> Floats:
    """Shared meaning and shared words, spread over the neighbouring sentences. -> (sentences,), above 0"""
    nodes, count = analysis.nodes, len(analysis.sentences)
    asked = np.array([name in query.lemmas for name in nodes.names], bool)
    sentence, lemma = np.unique(np.stack([nodes.sentence, nodes.lemma])[:, asked[nodes.lemma]], axis=1)
    holders = np.bincount(lemma)[lemma]
    rarity = np.log(1 + (count - holders + 0.5) / (holders + 0.5))  # As BM25 has it.
    words = np.bincount(sentence, rarity, count).astype(np.float64)
    centre = analysis.sentence_vectors.mean(axis=0)
    meaning = (analysis.sentence_vectors - centre) @ (query.vector - centre)
    match = z_scores(SHARED_WORDS * z_scores(words) + (1 - SHARED_WORDS) * z_scores(meaning))
    around = [_smooth(part) for part in np.split(match, np.flatnonzero(np.diff(analysis.sources)) + 1)]
    return np.exp(OWN * match + (1 - OWN) * z_scores(np.concatenate(around)))


def _smooth(values: Floats) -> Floats:
    reach = len(_SPREAD) // 2
    return (np.convolve(values, _SPREAD) / np.convolve(np.ones(len(values)), _SPREAD))[reach:-reach]
