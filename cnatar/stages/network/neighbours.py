"""The pairs of words whose vectors are close: all of them in an article, a bounded sample in a book."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from cnatar.types.arrays import Floats, Ints, unit

EXACT_NODES = 3_000
EDGE_BUDGET = 1_000_000
LEAST_DEGREE = 16
_BLOCK = EXACT_NODES // 2


class Pairs(NamedTuple):
    first: Ints
    second: Ints
    cosine: Floats
    copies: Floats
    """How many pairs each one stands for: 1, unless it was sampled from a crowd."""


def close_pairs(vectors: Floats, lemma: Ints, delta: float, device: str = "cpu") -> Pairs:
    """Pairs (first < second) with a cosine of `delta` or more.

    Past EXACT_NODES a word meets the words around it, and the other uses of its lemma wherever they stand.
    """
    degree = max(LEAST_DEGREE, EDGE_BUDGET // max(1, len(vectors)))
    random = np.random.default_rng(0)
    nothing = np.zeros(0, np.int32)
    found = [Pairs(nothing, nothing, np.zeros(0, np.float32), np.zeros(0, np.float32))]
    places = np.arange(len(vectors), dtype=np.int32)
    found += (_thin(*pairs, degree, random) for pairs in _nearby(vectors, places, delta, device))
    if len(vectors) > EXACT_NODES:
        order = np.argsort(lemma, kind="stable").astype(np.int32)
        for uses in np.split(order, np.flatnonzero(np.diff(lemma[order])) + 1):
            if uses[-1] // _BLOCK - uses[0] // _BLOCK > 1:
                for first, second, cosine in _nearby(vectors, uses, delta, "cpu"):
                    far = second // _BLOCK - first // _BLOCK > 1
                    found.append(_thin(first[far], second[far], cosine[far], degree, random))
    return Pairs(*map(np.concatenate, zip(*found, strict=True)))


def centred(vectors: Floats) -> Floats:
    """Unit vectors around the document's mean. What all its words have in common says nothing about any two."""
    mean = vectors.sum(axis=0, dtype=np.float32) / max(1, len(vectors))
    blocks = np.split(vectors, range(_BLOCK, len(vectors), _BLOCK))
    return np.concatenate([unit(block - mean).astype(vectors.dtype) for block in blocks])


def _nearby(vectors: Floats, places: Ints, delta: float, device: str) -> Iterator[tuple[Ints, Ints, Floats]]:
    """The close pairs between each block of `places` and itself, and the next block."""
    for start in range(0, len(places), _BLOCK):
        window = places[start : start + 2 * _BLOCK]
        rows, columns, cosine = _above(vectors[window], delta, device)
        yield window[rows], window[columns], cosine


def _above(window: Floats, delta: float, device: str) -> tuple[Ints, Ints, Floats]:
    arrays: Any = np
    if device != "cpu":
        import torch as arrays
    matrix = arrays.asarray(window, dtype=arrays.float32, device=device)
    cosines = matrix[:_BLOCK] @ matrix.T
    rows, columns = arrays.where(arrays.triu(cosines >= delta, 1))
    rows, columns, cosine = (
        np.asarray(arrays.asarray(a, device="cpu")) for a in (rows, columns, cosines[rows, columns])
    )
    return rows, columns, cosine


def _thin(first: Ints, second: Ints, cosine: Floats, degree: int, random: np.random.Generator) -> Pairs:
    """Where both words have over `degree` neighbours, keep a sample that weighs as much as the whole."""
    ends = np.concatenate([first, second])
    ends = ends - ends.min(initial=np.iinfo(np.int32).max)
    copies = np.maximum(np.bincount(ends)[ends].reshape(2, -1).min(0) / degree, 1).astype(np.float32)
    kept = random.random(len(copies), np.float32) * copies < 1
    return Pairs(first[kept], second[kept], cosine[kept], copies[kept])
