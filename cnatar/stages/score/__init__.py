"""Stage 4: PageRank over the words, biased by the document's structure, and summed into sentences."""

import numpy as np

from cnatar.stages.network.edges import weights
from cnatar.stages.score import pagerank
from cnatar.stages.score.priors import priors_of
from cnatar.types.analysis import Analysis


def score(analysis: Analysis) -> Analysis:
    if not analysis.sentences:
        return analysis.adding(word_scores=np.zeros(0), scores=np.zeros(0))
    sentence_of, settings, priors = analysis.nodes.sentence, analysis.settings, priors_of(analysis)
    edges = pagerank.directed(weights(analysis), priors.depth[sentence_of], forward=settings.forward)
    word_scores = pagerank.pagerank(edges, priors.restart, damping=settings.damping)
    merits = pagerank.sentence_scores(word_scores, sentence_of, len(analysis.sentences), beta=settings.beta)
    merits *= priors.topicality
    scores = merits * priors.fitness
    return analysis.adding(priors=priors, word_scores=word_scores, merits=merits, scores=scores / scores.sum())
