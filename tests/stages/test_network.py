import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnatar.stages.network import edges as network
from cnatar.stages.network import neighbours
from cnatar.types.arrays import unit


def edges(matrix):
    return {(a, b) for a, b in zip(*map(np.ndarray.tolist, matrix.nonzero()), strict=True) if a < b}


def test_stop_words_join_the_words_that_they_connected():
    # doves(0) are(1) smaller(2) than(3) grey(4) pigeons(5) in(6) town(7)
    head = np.array([1, 1, 1, 2, 5, 3, 5, 6])
    content = np.array([1, 0, 1, 0, 1, 1, 0, 1], bool)
    doves, smaller, grey, pigeons, town = range(5)
    neighbouring = {(doves, smaller), (smaller, pigeons), (grey, pigeons), (pigeons, town)}
    sharing = {(doves, pigeons), (smaller, grey), (smaller, town), (grey, town)}
    assert edges(network.related_by_dependency(head, content)) == neighbouring | sharing


def test_a_window_stops_at_the_sentence():
    assert edges(network.related_by_window(np.array([0, 0, 0, 0, 1, 1]))) == {
        (0, 1),
        (0, 2),
        (1, 2),
        (1, 3),
        (2, 3),
        (4, 5),
    }


@pytest.fixture
def birds():
    """dove(0) peace(1) | dove(2) small(3) | pigeon(4) large(5) | dove(6) politician(7), the last in another sense."""
    vectors = np.zeros((8, 7))
    vectors[[0, 2], 0], vectors[4, :2] = 1, (0.8, 0.6)
    vectors[[1, 3, 5, 6, 7], [2, 3, 4, 5, 6]] = 1
    lemma, sentence = np.array([0, 1, 0, 2, 3, 4, 0, 5]), np.arange(8) // 2
    related = network.related_by_dependency(np.array([0, 0, 2, 2, 4, 4, 6, 6]), np.ones(8, bool))
    pairs = neighbours.close_pairs(vectors, lemma, 0.7)
    return network.semantic_edges(pairs, 8), network.syntactic_edges(related, pairs, lemma, sentence)


def test_semantic_edges_weigh_their_cosine(birds):
    assert edges(birds[0]) == {(0, 2), (0, 4), (2, 4)}
    assert birds[0].toarray()[[0, 0, 4], [2, 4, 2]] == pytest.approx([1, 0.8, 0.8])


def test_syntax_crosses_sentences_only_between_close_uses_of_one_lemma(birds):
    assert edges(birds[1]) == {(0, 1), (2, 3), (4, 5), (6, 7), (0, 3), (1, 2)}
    assert set(birds[1].data) == {1}


def test_each_kind_of_edge_weighs_one_in_all(birds):
    class Both:
        semantic, syntactic = birds

    assert network.weights(Both).toarray()[[0, 0, 0], [2, 4, 3]] == pytest.approx([1 / 2.6, 0.8 / 2.6, 1 / 6])


@given(st.integers(0, 2**32 - 1))
def test_syntactic_edges_match_the_definition(seed):
    random = np.random.default_rng(seed)
    sentence = np.sort(random.integers(0, 4, 24))
    starts = np.searchsorted(sentence, sentence)
    head = np.array([random.integers(start, max(start + 1, place)) for place, start in enumerate(starts)])
    content = random.random(24) < 0.6
    words = np.flatnonzero(content)
    lemma, vectors = random.integers(0, 3, len(words)), unit(random.normal(size=(len(words), 2)))

    def reach(token, came_from):
        for other in {head[token], *np.flatnonzero(head == token)} - {token, came_from}:
            yield from [other] if content[other] else reach(other, token)

    near = [set(np.searchsorted(words, list(reach(word, None))).tolist()) for word in words]
    nodes = range(len(words))
    related = {(a, b) for a in nodes for b in nodes if a != b and (b in near[a] or near[a] & near[b])}
    own = sentence[words]
    lent = {
        (i, j)
        for i, q in related
        for j in nodes
        if own[j] != own[q] and lemma[j] == lemma[q] and vectors[j] @ vectors[q] >= 0.7
    }
    pairs = neighbours.close_pairs(vectors, lemma, 0.7)
    found = network.syntactic_edges(network.related_by_dependency(head, content), pairs, lemma, own)
    assert edges(found) == {(min(pair), max(pair)) for pair in related | lent}
    assert found.data == pytest.approx(1)


def test_an_article_gets_every_close_pair():
    vectors = unit(np.random.default_rng(0).normal(size=(neighbours.EXACT_NODES, 16))).astype(np.float32)
    pairs = neighbours.close_pairs(vectors, np.arange(len(vectors)), 0.7)
    assert set(zip(pairs.first, pairs.second, strict=True)) == set(
        map(tuple, np.argwhere(np.triu(vectors @ vectors.T >= 0.7, 1)))
    )


def test_a_crowd_is_sampled_and_keeps_its_weight():
    pairs = neighbours.close_pairs(np.ones((3000, 1), np.float32), np.zeros(3000, int), 0.7)
    assert len(pairs.first) < neighbours.EDGE_BUDGET
    assert pairs.copies.sum() == pytest.approx(3000 * 2999 / 2, rel=0.01)


def test_in_a_book_a_lemma_finds_its_distant_uses():
    vectors = unit(np.random.default_rng(0).normal(size=(9000, 128))).astype(np.float32)
    lemma = np.arange(9000)
    vectors[8999], lemma[8999] = vectors[5], 5
    pairs = neighbours.close_pairs(vectors, lemma, 0.7)
    assert (pairs.first.tolist(), pairs.second.tolist()) == ([5], [8999])


@given(st.lists(st.integers(0, 5), max_size=40))
def test_spelled_words_pair_as_their_full_vectors_would(places):
    places = np.array(places, np.uint32)
    short, full = (neighbours.close_pairs(vectors, places, 0.7) for vectors in (places[:, None], np.eye(6)[places]))
    assert sorted(zip(*short, strict=True)) == sorted(zip(*full, strict=True))


def test_a_crowd_of_one_spelling_is_sampled_evenly():
    pairs = neighbours.close_pairs(np.ones((2000, 1), np.uint32), np.zeros(2000, int), 0.7)
    assert len(pairs.first) < neighbours.EDGE_BUDGET and (pairs.first < pairs.second).all()
    assert network.semantic_edges(pairs, 2000).sum(axis=1) == pytest.approx(np.full(2000, 1999), rel=0.25)


@pytest.mark.parametrize("kind", [np.float32, np.uint32])
def test_one_word_over_and_over_makes_few_edges(kind):
    pairs = neighbours.close_pairs(np.ones((6000, 1), kind), np.zeros(6000, int), 0.7)
    assert len(pairs.first) < 4 * 6000


def test_more_loans_than_prose_has_are_sampled_and_keep_their_weight(monkeypatch):
    places = np.arange(24_000, dtype=np.uint32) % 240  # Each word has a hundred uses.
    pairs, sentence = neighbours.close_pairs(places[:, None], places, 0.7), np.arange(24_000) // 7
    sampled = network.syntactic_edges(network.related_by_window(sentence), pairs, places, sentence)
    monkeypatch.setattr(network, "MOST_LOANS", 10**6)
    whole = network.syntactic_edges(network.related_by_window(sentence), pairs, places, sentence)
    assert sampled.nnz < whole.nnz / 4 and sampled.sum() == pytest.approx(whole.sum(), rel=0.3)
