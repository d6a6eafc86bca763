import warnings

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import affinity_propagation

from cnatar.stages import cluster
from cnatar.types.arrays import unit


def reference(similarities):
    for damping in cluster.DAMPINGS:
        with warnings.catch_warnings(action="ignore"):
            found, _, steps = affinity_propagation(similarities, damping=damping, return_n_iter=True, random_state=0)
        if steps < cluster.ITERATIONS:
            return list(found)
    return [0]


@given(st.integers(0, 2**32 - 1), st.integers(2, 40), st.sampled_from([0, 1, 6]))
def test_exemplars_are_scikit_learns(seed, count, decimals):
    vectors = unit(np.random.default_rng(seed).normal(size=(count, 6)))
    similarities = (vectors @ vectors.T).round(decimals)  # Rounding makes ties, and ties make it oscillate.
    assert cluster._exemplars(similarities).tolist() == reference(similarities)
