"""What is believed of each sentence before the network is heard: from its place, its kind, the gist and the query."""

import math

import numpy as np

from cnatar.settings import PAPER_GAMMA, Structure
from cnatar.stages.score.pagerank import location_weights
from cnatar.stages.score.relevance import relevance
from cnatar.stages.score.sentence_kinds import SentenceKinds, kinds_of
from cnatar.stages.score.word_roles import roles_of
from cnatar.types.analysis import Analysis, Priors
from cnatar.types.arrays import Floats, Ints, z_scores

QUERY_RESTART, QUERY_TOPIC, QUERY_FITNESS = 0.25, 1.25, 0.1  # The powers of relevance in each.


def priors_of(analysis: Analysis) -> Priors:
    settings = analysis.settings
    nodes, sources, kinds, roles = analysis.nodes, analysis.sources, kinds_of(analysis), roles_of(analysis)
    trust = positional_trust(kinds, sources)
    # An answer may stand anywhere.
    structure = "rectangle" if settings.structure == "auto" and analysis.query else settings.structure
    depth = _depth(kinds, sources, structure)
    location: Floats
    if structure == "auto":
        location = (2.0 + depth) ** (-settings.decay * math.log(settings.gamma, PAPER_GAMMA) * trust)
        # Directed edges already carry weight toward the start, and restarting there too would count it twice.
        restart = location[nodes.sentence] ** settings.forward
    else:
        location, restart = (_curves(of, structure, settings.gamma) for of in (sources, sources[nodes.sentence]))
    location = location / (np.bincount(sources, location) / np.bincount(sources))[sources]
    body_weight = np.where(kinds.furniture[analysis.tokens.sentence] | roles.aside, settings.furniture, 1.0)
    restart = restart * body_weight[nodes.token]
    vote_weight = body_weight * settings.minor ** (roles.outside_noun_phrase.astype(int) + roles.attribution)

    fitness: Floats = np.where(kinds.statement, 1.0, settings.furniture)
    fitness *= np.where(kinds.leaning | kinds.personal, settings.leaning**trust, 1.0)
    if analysis.query:  # It takes the gist's place.
        wanted = relevance(analysis, analysis.query)
        restart = restart * wanted[nodes.sentence] ** QUERY_RESTART
        topicality, fitness = wanted**QUERY_TOPIC, fitness * wanted**QUERY_FITNESS
    else:
        likeness = _likeness(analysis.sentence_vectors, kinds.statement / (2.0 + depth))
        topicality = np.exp(settings.gist * z_scores(likeness))
    return Priors(
        kinds.statement, kinds.furniture, depth, location, topicality, fitness, restart / restart.sum(), vote_weight
    )


def positional_trust(kinds: SentenceKinds, sources: Ints) -> Floats:
    """How far each sentence's document can be trusted to lead with what matters, from 0 to 1.

    Reports and papers do. Conversations and stories do not, and they give themselves away by saying "I" and "you".
    """
    statements = np.maximum(np.bincount(sources, kinds.statement), 1)
    return ((1 - np.bincount(sources, kinds.personal & kinds.statement) / statements) ** 2)[sources]


def _likeness(vectors: Floats, weights: Floats) -> Floats:
    """Each sentence's mean cosine with the others, under these weights. (n, d), (n,) -> (n,)"""
    others = vectors @ (weights @ vectors) - weights * (vectors**2).sum(axis=1)
    return others / np.maximum(weights.sum() - weights, 1e-3)


def _depth(kinds: SentenceKinds, sources: Ints, structure: Structure) -> Ints:
    """Counted in statements, so that a masthead does not push the lead down."""
    seen = np.concatenate([[0], np.cumsum(kinds.statement)])
    before = seen[:-1] - seen[np.searchsorted(sources, sources)]
    after = seen[np.searchsorted(sources, sources, side="right")] - seen[1:]
    depths = {"pyramid": after, "hourglass": np.minimum(before, after), "rectangle": 0 * before}
    return depths.get(structure, before)


def _curves(sources: Ints, structure: Structure, gamma: float) -> Floats:
    """The paper's location weights, drawn over each document's own words or sentences."""
    counts = np.bincount(sources, minlength=1).tolist()
    return np.concatenate([count * location_weights(count, structure, gamma=gamma) for count in counts])
