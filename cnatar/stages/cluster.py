"""Stage 5: topics, by affinity propagation on the similarities between sentences."""

from collections.abc import Callable

import numpy as np

from cnatar.stages.network.neighbours import is_spelled
from cnatar.types.analysis import Analysis
from cnatar.types.arrays import Floats, Ints, best_first, membership, unit

MOST_CLUSTERED = 400  # Sentences. The rest of a longer document join the nearest exemplar.
DAMPINGS = (0.5, 0.7, 0.9)
ITERATIONS = 200
SETTLED = 15  # Iterations in which no exemplar changes.

Similarity = Callable[[Ints, Ints], Floats]


def cluster(analysis: Analysis) -> Analysis:
    if not analysis.settings.topics:
        return analysis.adding(topics=np.zeros(len(analysis.sentences), np.int64))
    return analysis.adding(topics=topics(similarity_of(analysis), analysis.scores, np.flatnonzero(~analysis.repeats)))


def topics(similarity: Similarity, scores: Floats, candidates: Ints) -> Ints:
    """Each sentence's topic, numbered in order of appearance. Exemplars come from the best of `candidates`."""
    chosen = np.sort(candidates[best_first(scores[candidates])[:MOST_CLUSTERED]])
    exemplars = chosen[_exemplars(similarity(chosen, chosen))] if len(chosen) > 1 else chosen
    if len(exemplars) < 2:
        return np.zeros(len(scores), np.int64)
    nearest = similarity(np.arange(len(scores)), exemplars).argmax(axis=1)
    _, first, label = np.unique(nearest, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[label]


def sentence_space(analysis: Analysis) -> Floats:
    """The unit vectors in which topics are measured: the sentence encoder's, or the mean of each sentence's words."""
    if analysis.settings.similarity in ("sentence", "pairwise") or is_spelled(analysis.word_vectors):
        return analysis.sentence_vectors
    return unit(membership(analysis.nodes.sentence, len(analysis.sentences)) @ analysis.word_vectors.astype(np.float32))


def similarity_of(analysis: Analysis) -> Similarity:
    if analysis.settings.similarity == "pairwise":
        return lambda rows, columns: analysis.pair_scores[np.ix_(rows, columns)]
    if analysis.settings.similarity == "wmd" and not is_spelled(analysis.word_vectors):
        return lambda rows, columns: -np.maximum(_moves(analysis, rows, columns), _moves(analysis, columns, rows).T)
    vectors = sentence_space(analysis)
    return lambda rows, columns: vectors[rows] @ vectors[columns].T


def spreads(vectors: Floats, topic: Ints) -> Floats:
    """Each topic's within-cluster sum of squares."""
    members = membership(topic, topic.max(initial=-1) + 1)
    means = members @ vectors.astype(np.float64) / np.maximum(members.sum(axis=1), 1)[:, None]
    return members @ ((vectors - means[topic]) ** 2).sum(axis=1)


def _exemplars(similarities: Floats) -> Ints:
    """Affinity propagation (Frey and Dueck 2007), with scikit-learn's defaults and results, but not its slow import."""
    count, table = len(similarities), similarities.astype(np.float64)
    preference, between = np.median(table), table[~np.eye(count, dtype=bool)]
    if (between == between[0]).all():
        return np.arange(count if preference > between[0] else 1)
    np.fill_diagonal(table, preference)
    number = np.finfo(np.float64)  # The least noise that breaks ties.
    table += (number.eps * table + number.tiny * 100) * np.random.RandomState(0).standard_normal(table.shape)
    for damping in DAMPINGS:
        if len(exemplars := _propagate(table, damping)):
            topic = table[:, exemplars].argmax(axis=1)
            topic[exemplars] = np.arange(len(exemplars))
            centrality = (table * (topic[:, None] == topic)).sum(axis=0)
            return np.sort(np.where(topic == topic[exemplars, None], centrality, -np.inf).argmax(axis=1))
    return np.zeros(1, np.int64)


def _propagate(table: Floats, damping: float) -> Ints:
    """The sentences that settle as exemplars, or none if they never settle."""
    rows, count = np.arange(len(table)), len(table)
    availability, responsibility = np.zeros((2, count, count))
    diagonal, exemplars, unchanged = slice(None, None, count + 1), np.zeros(count, bool), 0
    for step in range(ITERATIONS - 1):
        offers = availability + table
        best = offers.argmax(axis=1)
        news = table - offers[rows, best, None]
        offers[rows, best] = -np.inf
        news[rows, best] = table[rows, best] - offers.max(axis=1)
        responsibility = damping * responsibility + (1 - damping) * news

        support = np.maximum(responsibility, 0)
        support.flat[diagonal] = responsibility.diagonal()
        support = support.sum(axis=0) - support
        news = np.minimum(support, 0)
        news.flat[diagonal] = support.diagonal()
        availability = damping * availability + (1 - damping) * news

        before, exemplars = exemplars, availability.diagonal() + responsibility.diagonal() > 0
        unchanged = unchanged + 1 if before.tobytes() == exemplars.tobytes() else 1
        if min(unchanged, step) >= SETTLED and exemplars.any():
            return np.flatnonzero(exemplars)
    return rows[:0]


def _moves(analysis: Analysis, rows: Ints, columns: Ints) -> Floats:
    """The relaxed Word Mover's Distance: how far, on average, a sentence's words are from another's nearest."""
    vectors, sentence = analysis.word_vectors.astype(np.float32), analysis.nodes.sentence
    members = membership(sentence, len(analysis.sentences))[rows]
    moves = np.empty((len(rows), len(columns)))
    moving = vectors[members.indices]
    owner = np.repeat(np.arange(len(rows)), np.diff(members.indptr))
    for place, column in enumerate(columns):
        distances = np.sqrt(np.maximum(2 - 2 * (moving @ vectors[sentence == column].T).max(axis=1, initial=0), 0))
        moves[:, place] = np.bincount(owner, distances, len(rows)) / np.maximum(members.sum(axis=1), 1)
    return moves
