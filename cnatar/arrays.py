"""The array types and the few array idioms that every stage shares."""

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


def z_scores(values: Floats) -> Floats:
    """Values that differ only by rounding all score 0."""
    return (values - values.mean()) / values.std() if len(values) and values.std() > 1e-6 else np.zeros(len(values))
