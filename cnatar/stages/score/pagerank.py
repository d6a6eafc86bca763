"""Article-structure-biased PageRank over the words, summed into sentences."""

import numpy as np
from scipy import sparse

from cnatar.settings import Structure
from cnatar.types.arrays import Floats, Ints

TOLERANCE = 1e-10


def location_weights(count: int, structure: Structure, *, gamma: float) -> Floats:
    """LW(1) ... LW(count), summing to 1."""
    place = np.arange(1, count + 1)
    if structure == "rectangle" or count < 2:
        weights = np.ones(count)
    elif structure == "hourglass":
        weights = (place - count / 2) ** 2 + 1
    else:
        weights = 1 + (gamma - 1) * ((place - 1 if structure == "pyramid" else count - place) / (count - 1)) ** 2
    return weights / weights.sum()


def directed(weights: sparse.csr_array, depth: Ints, *, forward: float) -> sparse.csr_array:
    """Let later mentions vote for earlier ones, and hardly the other way. `depth` is each node's."""
    step = np.sign(depth[weights.indices] - depth.repeat(np.diff(weights.indptr)))
    shares = np.array([np.sqrt(forward), forward, 1])  # Level, deeper, shallower.
    return sparse.csr_array((weights.data * shares[step], weights.indices, weights.indptr), shape=weights.shape)


def pagerank(weights: sparse.csr_array, restart: Floats, *, damping: float) -> Floats:
    """The walk that follows `weights[i, j]` from i to j, or else starts again at `restart`. (n, n), (n,) -> (n,)"""
    outgoing = weights.sum(axis=1)
    share = np.divide(damping, outgoing, out=np.zeros(len(restart)), where=outgoing > 0)
    incoming, scores = weights.T, restart
    while True:
        passed = incoming @ (scores * share)
        previous, scores = scores, passed + (1 - passed.sum()) * restart
        if not np.abs(scores - previous).sum() > TOLERANCE:
            return scores


def sentence_scores(word_scores: Floats, sentence_of: Ints, count: int, *, beta: float) -> Floats:
    """Sum each sentence's word scores under BM25's length normaliser. (words,) -> (count,), summing to 1"""
    if not len(word_scores):
        return np.full(count, 1 / max(1, count))
    lengths = np.bincount(sentence_of, minlength=count)
    scores = np.bincount(sentence_of, word_scores, count) / (1 - beta + beta * np.maximum(lengths, 1) / lengths.mean())
    return scores / scores.sum()
