"""The array types and the few array idioms that every stage shares."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]


def unit(vectors: Floats) -> Floats:
    """Each row at length 1; a row of zeros stays."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def best_first(scores: Floats) -> Ints:
    """Indices by falling score. Ties go to the earlier one."""
    return np.argsort(-scores, kind="stable")


def membership(groups: Ints, count: int) -> sparse.csr_array:
    """A 1 where item j belongs to group i. (items,) -> (count, items)"""
    items = np.arange(len(groups))
    return sparse.csr_array((np.ones(len(groups), np.float32), (groups, items)), shape=(count, len(groups)))


def among(column: Sequence[str], *values: str) -> Bools:
    """Whether each entry is one of these."""
    return np.fromiter(map(frozenset(values).__contains__, column), bool, len(column))


def spans(starts: Ints, lengths: Ints) -> Ints:
    """The ranges `start ... start + length - 1`, concatenated."""
    return np.arange(lengths.sum()) + np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)


def z_scores(values: Floats) -> Floats:
    """Values that differ only by rounding all score 0."""
    return (values - values.mean()) / values.std() if len(values) and values.std() > 1e-6 else np.zeros(len(values))
