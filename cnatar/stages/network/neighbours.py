"""The pairs of words whose vectors are close: all of them in an article, a bounded sample in a book."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cnatar.types.arrays import Floats, Ints, spans, unit

EXACT_NODES = 3_000
EDGE_BUDGET = 1_000_000
LEAST_DEGREE = 16
THRONG, THRONG_DEGREE = 500, 2  # So many close neighbours are one word over and over, and a few stand for all.
_BLOCK = EXACT_NODES // 2


class Pairs(NamedTuple):
    first: Ints
    second: Ints
    cosine: Floats
    copies: Floats
    """How many pairs each one stands for: 1, unless it was sampled from a crowd."""


def close_pairs(vectors: Floats, lemma: Ints, delta: float, *, centred: bool = False) -> Pairs:
    """Pairs (first < second) with a cosine of `delta` or more.

    Past EXACT_NODES a word meets the words around it, and the other uses of its lemma wherever they stand.
    """
    degree = max(LEAST_DEGREE, EDGE_BUDGET // max(1, len(vectors)))
    if is_spelled(vectors):
        return _equal_pairs(vectors[:, 0].astype(np.int64), degree)
    # What all of a document's words have in common says nothing about any two.
    centre = vectors.sum(axis=0, dtype=np.float32) / max(1, len(vectors)) if centred else None
    random = np.random.default_rng(0)
    nothing = np.zeros(0, np.int32)
    found = [Pairs(nothing, nothing, np.zeros(0, np.float32), np.zeros(0, np.float32))]
    places = np.arange(len(vectors), dtype=np.int32)
    found += (_thin(*pairs, degree, random) for pairs in _nearby(vectors, places, delta, centre))
    if len(vectors) > EXACT_NODES:
        order = np.argsort(lemma, kind="stable").astype(np.int32)
        for uses in np.split(order, np.flatnonzero(np.diff(lemma[order])) + 1):
            if uses[-1] // _BLOCK - uses[0] // _BLOCK > 1:
                for first, second, cosine in _nearby(vectors, uses, delta, centre):
                    far = second // _BLOCK - first // _BLOCK > 1
                    found.append(_thin(first[far], second[far], cosine[far], degree, random))
    return Pairs(*map(np.concatenate, zip(*found, strict=True)))


def is_spelled(vectors: Floats | Ints) -> bool:
    """Whether these are `Spelling`'s vectors, each given as the place of its one 1."""
    return vectors.dtype.kind == "u"


def _equal_pairs(places: Ints, degree: int) -> Pairs:
    """Each word with its equals. In a crowd of over `degree`, with a sample that weighs as much as the whole."""
    order = np.argsort(places, kind="stable")
    starts, stops = (np.searchsorted(places[order], places[order], side) for side in ("left", "right"))
    own, others = np.arange(len(order)), stops - starts - 1
    counts = np.where(others > degree, _sample_sizes(others, degree) // 2, stops - own - 1)
    first, second = own.repeat(counts), spans(own + 1, counts)
    copies = np.ones(len(first), np.float32)
    if len(sampled := np.flatnonzero(others[first] > degree)):
        start, crowd = starts[first[sampled]], others[first[sampled]]
        second[sampled] = start + (first[sampled] - start + np.random.default_rng(0).integers(1, crowd + 1)) % (
            crowd + 1
        )
        copies[sampled] = crowd / (2 * counts[first[sampled]])
    first, second = order[first], order[second]
    return Pairs(np.minimum(first, second), np.maximum(first, second), np.ones_like(copies), copies)


def _nearby(vectors: Floats, places: Ints, delta: float, centre: Floats | None) -> Iterator[tuple[Ints, Ints, Floats]]:
    """The close pairs between each block of `places` and itself, and the next block."""
    for start in range(0, len(places), _BLOCK):
        window = places[start : start + 2 * _BLOCK]
        matrix = vectors[window].astype(np.float32)
        matrix = matrix if centre is None else unit(matrix - centre)
        cosines = matrix[:_BLOCK] @ matrix.T
        close = np.triu(cosines >= delta, 1)
        yield (
            window[: len(close)].repeat(close.sum(axis=1)),
            np.broadcast_to(window, close.shape)[close],
            cosines[close],
        )


def _thin(first: Ints, second: Ints, cosine: Floats, degree: int, random: np.random.Generator) -> Pairs:
    """Where both words have over `degree` neighbours, keep a sample that weighs as much as the whole."""
    low, high = (int(first.min()), int(second.max()) + 1) if len(first) else (0, 0)
    crowds = np.bincount(first - low, minlength=high - low) + np.bincount(second - low, minlength=high - low)
    shares = np.maximum(crowds / _sample_sizes(crowds, degree), 1).astype(np.float32)
    copies = np.minimum(shares[first - low], shares[second - low])
    kept = random.random(len(copies), np.float32) * copies < 1
    return Pairs(first[kept], second[kept], cosine[kept], copies[kept])


def _sample_sizes(crowds: Ints, degree: int) -> Ints:
    return np.where(crowds > max(THRONG, 8 * degree), THRONG_DEGREE, degree)
