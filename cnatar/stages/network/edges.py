"""The two kinds of edge, and their weights."""

import numpy as np
from scipy import sparse

from cnatar.stages.network.neighbours import EXACT_NODES, Pairs
from cnatar.types.analysis import Analysis
from cnatar.types.arrays import Bools, Ints, membership

WINDOW = 3
MOST_LOANS, SAMPLED_LOANS = (
    120,
    12,
)  # Relations lent, for each node: more than prose has, and the sample kept past that.
REACH = 24  # Past EXACT_NODES, related words stand at most this many nodes apart: a flat table is no clique.


def related_by_dependency(head: Ints, content: Bools) -> sparse.csr_array:
    """Content words that are neighbours, or share one, once the stop words are cut out of the trees. -> (n, n)"""
    places = np.arange(len(head))
    tree = _symmetric(places, head, np.ones(len(head), np.float32), len(head))
    words, stops = places[content], places[~content]
    top = np.where(content[head], places, head)  # Each stop word's highest ancestor by way of stop words alone.
    for _ in range(len(head).bit_length()):
        top = top[top]
    touches = tree[words][:, stops] @ membership(top[stops], len(head)).T
    neighbours = _links(tree[words][:, words] + touches @ touches.T)
    return _links(neighbours + neighbours @ neighbours)


def related_by_window(sentence: Ints) -> sparse.csr_array:
    """Content words within a window of three in one sentence, which is the V-NSR ablation. -> (n, n)"""
    first = [np.flatnonzero(sentence[:-step] == sentence[step:]) for step in range(1, WINDOW)]
    second = np.concatenate([places + step for step, places in enumerate(first, start=1)])
    return _symmetric(np.concatenate(first), second, np.ones(len(second), np.float32), len(sentence))


def semantic_edges(pairs: Pairs, count: int) -> sparse.csr_array:
    return _symmetric(pairs.first, pairs.second, pairs.cosine * pairs.copies, count)


def syntactic_edges(related: sparse.csr_array, pairs: Pairs, lemma: Ints, sentence: Ints) -> sparse.csr_array:
    """`related`, and each word's relations lent to its close twins: uses of the same lemma in other sentences."""
    twin = np.flatnonzero(
        (lemma[pairs.first] == lemma[pairs.second]) & (sentence[pairs.first] != sentence[pairs.second])
    )
    sizes = np.diff(related.indptr)
    loans, stride = int(sizes[pairs.first[twin]].sum() + sizes[pairs.second[twin]].sum()), 1
    if loans > MOST_LOANS * max(len(lemma), 20_000):
        stride = loans // (SAMPLED_LOANS * max(len(lemma), 20_000))
        twin = twin[np.random.default_rng(0).integers(stride, size=len(twin)) == 0]
    # An edge weighs the mean `copies` of the pairs that bring it. The imaginary part counts those pairs.
    lent = _symmetric(pairs.first[twin], pairs.second[twin], stride * pairs.copies[twin] + 1j, len(lemma)) @ related
    lent.data = lent.data.real / lent.data.imag
    return sparse.csr_array(related + lent.maximum(lent.T))


def weights(analysis: Analysis) -> sparse.csr_array:
    """Both kinds of edge, each scaled so that its undirected edges weigh 1 together. -> (n, n)"""
    return _scaled(analysis.semantic) + _scaled(analysis.syntactic)


def _scaled(edges: sparse.csr_array) -> sparse.csr_array:
    values = edges.data.astype(np.float64)
    values *= 2 / (values.sum() or 1)
    return sparse.csr_array((values, edges.indices, edges.indptr), shape=edges.shape)


def _symmetric(first: Ints, second: Ints, values: np.ndarray, count: int) -> sparse.csr_array:
    ends = np.concatenate([first, second]).astype(np.int32), np.concatenate([second, first]).astype(np.int32)
    return sparse.csr_array((np.concatenate([values, values]), ends), shape=(count, count))


def _links(paths: sparse.csr_array) -> sparse.csr_array:
    """A 1 wherever a symmetric matrix has a path between two different words."""
    first, second = paths.nonzero()
    kept = (first < second) & ((second - first <= REACH) | (paths.shape[0] <= EXACT_NODES))
    return _symmetric(first[kept], second[kept], np.ones(kept.sum(), np.float32), paths.shape[0])
