"""The array types and the few array idioms that every stage shares."""

from collections.abc import Iterable, Sequence
from operator import ne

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


def where(results: Iterable[object]) -> Bools:
    """Whether each result, such as a pattern's match, is true."""
    return np.fromiter(map(bool, results), bool)


def spans(starts: Ints, lengths: Ints) -> Ints:
    """The ranges `start ... start + length - 1`, concatenated."""
    return np.arange(lengths.sum()) + np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)


def z_scores(values: Floats) -> Floats:
    """Values that differ only by rounding all score 0."""
    return (values - values.mean()) / values.std() if len(values) and values.std() > 1e-6 else np.zeros(len(values))


def runs(keys: Sequence[object]) -> Ints:
    """Each key's run of equal keys, numbered from 0."""
    return np.cumsum([False, *map(ne, keys, keys[1:])][: len(keys)], dtype=np.int64)


def places_in_runs(run: Ints, counted: Bools) -> tuple[Ints, Ints]:
    """How many counted items stand before each item in its run, and how many after. `run` never falls."""
    seen = np.concatenate([[0], np.cumsum(counted)])
    return seen[:-1] - seen[np.searchsorted(run, run)], seen[np.searchsorted(run, run, side="right")] - seen[1:]


def group_z_scores(values: Floats, group: Ints, counted: Bools) -> Floats:
    """Each value's standard score among the counted values of its group, within ±3."""
    sizes = np.maximum(np.bincount(group, counted), 1)
    centred = values - (np.bincount(group, values * counted) / sizes)[group]
    return (centred / np.maximum(np.sqrt(np.bincount(group, centred**2 * counted) / sizes), 1e-6)[group]).clip(-3, 3)
