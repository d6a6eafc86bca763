"""Our reimplementations of the paper's unsupervised peers, on cnatar's vectors. None is its authors' code."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from cnatar.evaluation.case import Case, Summarizer
from cnatar.evaluation.examples import Prediction, best_first, count_at
from cnatar.pipeline import Ranker
from cnatar.stages import cluster
from cnatar.stages.score import pagerank
from cnatar.system.quiet import quietly
from cnatar.types.analysis import Analysis
from cnatar.types.arrays import Floats
from cnatar.types.ranking import Length

PACSUM_EARLIER, PACSUM_LATER, PACSUM_THRESHOLD = -2.0, 1.0, 0.6


def pacsum(case: Case, ranker: Ranker) -> Summarizer:
    """Zheng and Lapata 2019, on the sentence encoder's vectors in place of their fine-tuned BERT's."""
    return case.in_order(best_first(directed_centrality(case.embedded(ranker).sentence_vectors)))


def directed_centrality(vectors: Floats) -> Floats:
    """Likeness to later sentences counts for one, and to earlier ones against it. (sentences, d) -> (sentences,)"""
    similarity = vectors @ vectors.T
    pairs = similarity[np.triu_indices(len(vectors), 1)]
    threshold = pairs.min() + PACSUM_THRESHOLD * np.ptp(pairs) if len(pairs) else 0
    edges = np.triu(np.maximum(similarity - threshold, 0), 1)
    return PACSUM_LATER * edges.sum(axis=1) + PACSUM_EARLIER * edges.sum(axis=0)


def bes(case: Case, ranker: Ranker) -> Summarizer:
    """Miller 2019: k-means with a cluster for each sentence wanted, and the sentence nearest to each centroid."""
    analysis = case.embedded(ranker)
    vectors = _mean_word_vectors(analysis)

    def summarize(length: Length) -> Prediction:
        count = count_at(length, len(vectors)) or round((length.words or 0) / analysis.lengths.mean())
        return case.in_order(nearest_to_centroids(vectors, min(max(count, 1), len(vectors))))(length)

    return summarize


def nearest_to_centroids(vectors: Floats, count: int) -> list[int]:
    """The nearest sentence of each of `count` clusters, then the others by their distance."""
    from sklearn.cluster import KMeans

    with quietly():
        distances = KMeans(count, random_state=0).fit_transform(vectors)  # (sentences, count)
    nearest = distances.argmin(axis=0).tolist()
    return sorted(best_first(-distances.min(axis=1)), key=lambda index: index not in nearest)


def ssr(case: Case, ranker: Ranker) -> Summarizer:
    """Semantic SentenceRank, as far as the CNATAR paper describes it.

    Biased PageRank scores the words and the sentences apart, and a sentence takes the mean of its two scores. Topics
    come from Word Mover's Distance, and are drawn on in turn.
    """
    ranker = ranker.but(syntax="window", similarity="wmd", selection="round-robin")
    analysis = ranker.score(ranker.network(case.embedded(ranker)))
    vectors = _mean_word_vectors(analysis)
    similarity = np.maximum(vectors @ vectors.T, 0)
    np.fill_diagonal(similarity, 0)
    restart = pagerank.location_weights(len(vectors), ranker.settings.structure, gamma=ranker.settings.gamma)
    by_sentence = pagerank.pagerank(sparse.csr_array(similarity), restart, damping=0.85)
    return case.of_ranking(ranker.select(ranker.cluster(analysis.adding(scores=(analysis.scores + by_sentence) / 2))))


def _mean_word_vectors(analysis: Analysis) -> Floats:
    return cluster.sentence_space(replace(analysis, settings=analysis.settings.but(similarity="words")))
