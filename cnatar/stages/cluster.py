"""Stage 5: topics, by affinity propagation on the similarities between sentences."""

from collections.abc import Callable

import numpy as np

from cnatar.system.quiet import quietly
from cnatar.types.analysis import Analysis
from cnatar.types.arrays import Floats, Ints, best_first, membership, unit

MOST_CLUSTERED = 400  # Sentences. The rest of a longer document join the nearest exemplar.
DAMPINGS = (0.5, 0.7, 0.9)
ITERATIONS = 200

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
    if analysis.settings.similarity in ("sentence", "pairwise"):
        return analysis.sentence_vectors
    return unit(membership(analysis.nodes.sentence, len(analysis.sentences)) @ analysis.word_vectors.astype(np.float32))


def similarity_of(analysis: Analysis) -> Similarity:
    if analysis.settings.similarity == "pairwise":
        return lambda rows, columns: analysis.pair_scores[np.ix_(rows, columns)]
    if analysis.settings.similarity == "wmd":
        return lambda rows, columns: -np.maximum(_moves(analysis, rows, columns), _moves(analysis, columns, rows).T)
    vectors = sentence_space(analysis)
    return lambda rows, columns: vectors[rows] @ vectors[columns].T


def spreads(vectors: Floats, topic: Ints) -> Floats:
    """Each topic's within-cluster sum of squares."""
    members = membership(topic, topic.max(initial=-1) + 1)
    means = members @ vectors.astype(np.float64) / np.maximum(members.sum(axis=1), 1)[:, None]
    return members @ ((vectors - means[topic]) ** 2).sum(axis=1)


def _exemplars(similarities: Floats) -> Ints:
    from sklearn.cluster import affinity_propagation

    for damping in DAMPINGS:
        with quietly():
            exemplars, _, steps = affinity_propagation(
                similarities.astype(np.float64),
                damping=damping,
                max_iter=ITERATIONS,
                return_n_iter=True,
                random_state=0,
            )
        if steps < ITERATIONS:  # Otherwise the labels look ordinary, but mean nothing.
            return np.asarray(exemplars, np.int64)
    return np.zeros(1, np.int64)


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
