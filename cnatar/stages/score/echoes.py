"""What is said again in the same sense matters."""

from collections.abc import Callable

import numpy as np

from cnatar.types.analysis import Analysis
from cnatar.types.arrays import Bools, Floats, Ints

Counts = Callable[[Ints, Ints], Bools]
"""Given the sentences at the two ends of each edge, whether the second counts as an echo of the first."""


def word_echoes(analysis: Analysis, counts: Counts) -> Floats:
    """How far each node's best cosine with an echo lies above the faintest that makes an edge. -> (nodes,)"""
    edges, sizes = analysis.semantic, np.diff(analysis.semantic.indptr)
    sentence = analysis.nodes.sentence.astype(np.int32)  # Narrow, since it is repeated for every edge.
    faintest = edges.data.min(initial=analysis.settings.delta or 1)
    cosines = np.where(counts(sentence.repeat(sizes), sentence[edges.indices]), edges.data, faintest)
    best, linked = np.full(len(sentence), faintest, np.float64), sizes > 0
    best[linked] = np.maximum.reduceat(cosines, edges.indptr[:-1][linked]).clip(max=1)
    return best - faintest


def sentence_echoes(analysis: Analysis, counts: Counts) -> Floats:
    """The mean over each sentence's nodes, drawn toward 0 where they are few. -> (sentences,)"""
    sentence, count = analysis.nodes.sentence, len(analysis.sentences)
    return np.bincount(sentence, word_echoes(analysis, counts), count) / (np.bincount(sentence, minlength=count) + 2)
