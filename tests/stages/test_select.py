from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnatar.stages import cluster
from cnatar.stages.select import knapsack
from cnatar.stages.select.quotas import Quotas, RoundRobin
from cnatar.types.arrays import unit

seeds = st.integers(0, 2**32 - 1)


def brute_force(values, weights, items, budget):
    subsets = (list(s) for size in range(len(items) + 1) for s in combinations(items, size))
    return max((s for s in subsets if weights[s].sum() <= budget), key=lambda s: values[s].sum())


def problem(seed, size):
    random = np.random.default_rng(seed)
    topic = random.integers(0, 3, size)
    scores, lengths = random.random(size), random.integers(1, 15, size)
    return Quotas(np.arange(size), scores, topic, random.random(3) ** 2), lengths


@given(seeds, st.integers(0, 60))
def test_knapsack_matches_brute_force(seed, budget):
    p, lengths = problem(seed, 8)
    assert knapsack.knapsack(p.scores, lengths, budget).tolist() == brute_force(p.scores, lengths, range(8), budget)


def test_a_large_knapsack_is_bounded_and_as_good(monkeypatch):
    p, lengths = problem(0, 3000)
    bounded = knapsack.knapsack(p.scores, lengths, 6000)
    monkeypatch.setattr(knapsack, "EXACT_CELLS", 10**9)
    assert lengths[bounded].sum() <= 6000
    assert p.scores[bounded].sum() == pytest.approx(p.scores[knapsack.knapsack(p.scores, lengths, 6000)].sum())


@given(seeds, st.integers(0, 60))
def test_each_topic_spends_its_words_then_the_rest_is_shared(seed, budget):
    (p, lengths), chosen = problem(seed, 8), []
    for label, share in enumerate(p.shares / p.shares.sum()):
        chosen += brute_force(p.scores, lengths, np.flatnonzero(p.topic == label).tolist(), int(budget * share))
    chosen += brute_force(p.scores, lengths, sorted(set(range(8)) - set(chosen)), budget - lengths[chosen].sum())
    assert p.fill(budget, lengths) == sorted(chosen)


@given(seeds, st.integers(1, 25))
def test_the_ranking_matches_solving_for_every_length(seed, size):
    (p, _), ranked = problem(seed, size), []
    by_score = np.argsort(-p.scores).tolist()
    for length in range(1, size + 1):
        selection = []
        for label, share in enumerate(p.shares / p.shares.sum()):
            selection += [s for s in by_score if p.topic[s] == label][: int(length * share)]
        selection += [s for s in by_score if s not in selection][: length - len(selection)]
        ranked.append(next(s for s in by_score if s in selection and s not in ranked))
    assert p.order().tolist() == ranked


def test_round_robin():
    scores, topic = np.array([0.9, 0.8, 0.7, 0.1, 0.2]), np.array([0, 0, 0, 1, 1])
    assert RoundRobin(np.arange(5), scores, topic, np.ones(2)).order().tolist() == [0, 4, 1, 3, 2]


def test_within_cluster_sums_of_squares():
    vectors = np.array([[1.0, 0], [0, 1], [1, 0]])
    assert cluster.spreads(vectors, np.array([0, 0, 1])) == pytest.approx([1, 0])


@pytest.mark.parametrize("count", [30, cluster.MOST_CLUSTERED + 50])
def test_topics_are_found_and_numbered_in_order(count):
    random = np.random.default_rng(0)
    truth = np.arange(count) % 3
    vectors = unit(np.eye(40)[truth] + random.normal(0, 0.02, (count, 40)))
    found = cluster.topics(lambda a, b: vectors[a] @ vectors[b].T, random.random(count), np.arange(count))
    assert found.tolist() == truth.tolist()


def test_without_convergence_there_is_one_topic(monkeypatch, recwarn):
    monkeypatch.setattr(cluster, "ITERATIONS", 16)
    vectors = unit(np.random.default_rng(0).normal(size=(40, 3)))
    assert not cluster.topics(lambda a, b: vectors[a] @ vectors[b].T, np.ones(40), np.arange(40)).any()
    assert not recwarn
