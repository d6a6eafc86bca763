"""Intervals and paired tests, by a seeded bootstrap over documents. A NaN is a document without that score."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 2000
SEED = 0


def interval(values: ArrayLike, weights: ArrayLike = 1) -> tuple[float, float, float]:
    """The mean, and the ends of its 95% interval. (documents >= 1,)"""
    known, weights = _known(values, weights)
    low, high = np.percentile(_resampled_means(known, weights), [2.5, 97.5])
    return float(np.average(known, weights=weights)), float(low), float(high)


def paired(values: ArrayLike, baseline: ArrayLike, weights: ArrayLike = 1) -> tuple[float | None, float | None]:
    """The mean difference, and how often one as large arises where there is none (two-sided).

    Resampling cannot tell how much a single document varies, so it has no p.
    """
    differences, weights = _known(np.subtract(values, baseline), weights)
    count = len(differences)
    if count < 2:
        return (float(differences[0]) if count else None), None
    delta = np.average(differences, weights=weights)
    as_large = np.abs(_resampled_means(differences, weights) - delta) >= abs(delta) - 1e-9
    # However large the differences, all of them share a sign by chance once in 2^(count - 1) times.
    return float(delta), max((1 + int(as_large.sum())) / (1 + RESAMPLES), 0.5 ** (count - 1))


def _known(values: ArrayLike, weights: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    array = np.asarray(values, dtype=np.float64)
    known = ~np.isnan(array)
    return array[known], np.broadcast_to(np.asarray(weights, np.float64), array.shape)[known]


def _resampled_means(values: NDArray[np.float64], weights: NDArray[np.float64]) -> NDArray[np.float64]:
    totals, sizes = np.einsum("rd,kd->kr", _draws(len(values)), np.stack([values * weights, weights]))
    return totals / sizes


@lru_cache(maxsize=2)
def _draws(count: int) -> NDArray[np.uint8]:
    """How often each resample holds each document. (RESAMPLES, count)"""
    random = np.random.default_rng(SEED)
    draws = (np.bincount(random.integers(count, size=count), minlength=count) for _ in range(RESAMPLES))
    return np.array([draw.astype(np.uint8) for draw in draws])
