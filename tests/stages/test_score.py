import networkx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from cnatar.stages.score.pagerank import directed, location_weights, pagerank, sentence_scores


@pytest.mark.parametrize(
    ("structure", "expected"),
    [
        ("rectangle", [1, 1, 1, 1, 1]),
        ("inverted-pyramid", [5, 3.25, 2, 1.25, 1]),
        ("pyramid", [1, 1.25, 2, 3.25, 5]),
        ("hourglass", [3.25, 1.25, 1.25, 3.25, 7.25]),
    ],
)
def test_location_weights(structure, expected):
    assert location_weights(5, structure, gamma=5) == pytest.approx(np.divide(expected, sum(expected)))
    assert location_weights(1, structure, gamma=5) == [1]


@given(st.integers(0, 2**32 - 1), st.sampled_from(["rectangle", "inverted-pyramid", "pyramid", "hourglass"]))
def test_pagerank_matches_networkx(seed, structure):
    weights = sparse.random_array((20, 20), density=0.1, format="csr", rng=seed)
    restart = location_weights(20, structure, gamma=5)
    graph = networkx.from_scipy_sparse_array(weights, create_using=networkx.DiGraph)
    expected = networkx.pagerank(graph, 0.85, dict(enumerate(restart)), max_iter=1000, tol=1e-13)
    assert pagerank(weights, restart, damping=0.85) == pytest.approx([expected[node] for node in range(20)], abs=1e-8)


def test_votes_run_toward_earlier_sentences():
    weights = directed(sparse.csr_array(1 - np.eye(3)), np.array([0, 1, 1]), forward=0.04)
    np.testing.assert_allclose(weights.toarray(), [[0, 0.04, 0.04], [1, 0, 0.2], [1, 0.2, 0]])


def test_bm25_normaliser():
    scores = sentence_scores(np.array([0.1, 0.1, 0.1, 0.1, 0.3, 0.3]), np.array([0, 0, 0, 0, 2, 2]), 3, beta=0.2)
    assert scores == pytest.approx(np.array([0.4 / 1.2, 0, 0.6]) / (0.4 / 1.2 + 0.6))


def test_without_words_scores_are_uniform():
    assert sentence_scores(np.zeros(0), np.zeros(0, int), 4, beta=0.2).tolist() == [0.25] * 4
