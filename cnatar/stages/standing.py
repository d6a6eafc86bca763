"""What is believed of each sentence before the network is heard: from its place, its form, the gist and the query."""

from dataclasses import dataclass

import numpy as np

from cnatar.analysis import Analysis
from cnatar.arrays import Floats, Ints, z_scores
from cnatar.settings import Settings, Structure
from cnatar.stages.form import Form, form_of
from cnatar.stages.relevance import relevance
from cnatar.stages.roles import roles_of
from cnatar.stages.score import location_weights

QUERY_RESTART, QUERY_TOPIC, QUERY_FITNESS = 0.25, 1.25, 0.1  # The powers of relevance in each.


@dataclass(frozen=True)
class Standing:
    form: Form
    depth: Ints
    """(sentences,): how far each lies from where its document keeps what matters."""
    location: Floats
    """(sentences,): its location weight, with a mean of 1."""
    restart: Floats
    """(nodes,): where PageRank starts again, summing to 1."""
    say: Floats
    """(tokens,): the weight of each word's vote, by its role."""
    topicality: Floats
    """(sentences,): how close each is to the document's gist, or to the query."""
    fitness: Floats
    """(sentences,): how well each would read in a summary."""


def standing_of(analysis: Analysis, settings: Settings) -> Standing:
    nodes, sources, form, roles = analysis.nodes, analysis.sources, form_of(analysis), roles_of(analysis)
    trust = positional_trust(form, sources)
    # An answer may stand anywhere.
    structure = "rectangle" if settings.structure == "auto" and analysis.query else settings.structure
    depth = _depth(form, sources, structure)
    location: Floats
    if structure == "auto":
        location = (2.0 + depth) ** (-settings.decay * trust)
        # Directed edges already carry weight toward the start, and restarting there too would count it twice.
        restart = location[nodes.sentence] ** settings.forward
    else:
        location, restart = (_curves(of, structure, settings.gamma) for of in (sources, sources[nodes.sentence]))
    location = location / (np.bincount(sources, location) / np.bincount(sources))[sources]
    heard = np.where(form.furniture[analysis.tokens.sentence] | roles.aside, settings.furniture, 1.0)
    restart = restart * heard[nodes.token]
    say = heard * np.where(roles.pliant, settings.minor, 1.0) * np.where(roles.attribution, settings.minor, 1.0)

    fitness: Floats = np.where(form.statement, 1.0, settings.furniture)
    fitness *= np.where(form.leaning | form.personal, settings.leaning**trust, 1.0)
    if analysis.query:  # It takes the gist's place.
        wanted = relevance(analysis, analysis.query)
        restart = restart * wanted[nodes.sentence] ** QUERY_RESTART
        topicality, fitness = wanted**QUERY_TOPIC, fitness * wanted**QUERY_FITNESS
    else:
        likeness = _likeness(analysis.sentence_vectors, form.statement / (2.0 + depth))
        topicality = np.exp(settings.gist * z_scores(likeness))
    return Standing(form, depth, location, restart / restart.sum(), say, topicality, fitness)


def positional_trust(form: Form, sources: Ints) -> Floats:
    """How far each sentence's document can be trusted to lead with what matters, from 0 to 1.

    Reports and papers do. Conversations and stories do not, and they give themselves away by saying "I" and "you".
    """
    statements = np.maximum(np.bincount(sources, form.statement), 1)
    return ((1 - np.bincount(sources, form.personal & form.statement) / statements) ** 2)[sources]


def _likeness(vectors: Floats, weights: Floats) -> Floats:
    """Each sentence's mean cosine with the others, under these weights. (n, d), (n,) -> (n,)"""
    others = vectors @ (weights @ vectors) - weights * (vectors**2).sum(axis=1)
    return others / np.maximum(weights.sum() - weights, 1e-3)


def _depth(form: Form, sources: Ints, structure: Structure) -> Ints:
    """Counted in statements, so that a masthead does not push the lead down."""
    seen = np.concatenate([[0], np.cumsum(form.statement)])
    before = seen[:-1] - seen[np.searchsorted(sources, sources)]
    after = seen[np.searchsorted(sources, sources, side="right")] - seen[1:]
    depths = {"pyramid": after, "hourglass": np.minimum(before, after), "rectangle": 0 * before}
    return depths.get(structure, before)


def _curves(sources: Ints, structure: Structure, gamma: float) -> Floats:
    """The paper's location weights, drawn over each document's own words or sentences."""
    counts = np.bincount(sources, minlength=1).tolist()
    return np.concatenate([count * location_weights(count, structure, gamma=gamma) for count in counts])
