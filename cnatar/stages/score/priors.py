"""What is believed of each sentence before the network is heard: from its place, its kind and the gist."""

import math

import numpy as np

from cnatar.settings import PAPER_GAMMA, Structure
from cnatar.stages.score.clarity import clarity
from cnatar.stages.score.emphasis import SUMMING_UP, cue_points, structure_points
from cnatar.stages.score.fitness import flaws, introductions, needs
from cnatar.stages.score.lists import dependent_items, lead_ins
from cnatar.stages.score.pagerank import location_weights
from cnatar.stages.score.sections import Sections, sections_of
from cnatar.stages.score.sentence_kinds import SentenceKinds, kinds_of
from cnatar.stages.score.talk import in_talk, talk_points
from cnatar.stages.score.word_roles import roles_of
from cnatar.types.analysis import Analysis, Priors
from cnatar.types.arrays import Bools, Floats, Ints, places_in_runs, z_scores

OPENING, OPENING_FITNESS = 3, 1.7
RAISED, LOWERED = 1 / 3, 1 / 2  # The power of its points in a sentence's own fitness, beside their part in its votes.


def priors_of(analysis: Analysis) -> Priors:
    settings, nodes, sources, sections = analysis.settings, analysis.nodes, analysis.sources, sections_of(analysis)
    kinds, roles, talk = kinds_of(analysis, sections), roles_of(analysis), in_talk(analysis)
    trust, lead_in = positional_trust(kinds, sources), lead_ins(analysis, kinds)
    structure = settings.structure
    depth = _depth(kinds, sources, structure)
    location: Floats
    if structure == "auto":
        depth = np.where(talk, 0, depth)  # A decision or an answer may come at any time.
        location = (2.0 + depth) ** (-settings.decay * math.log(settings.gamma, PAPER_GAMMA) * trust)
        # Directed edges already carry weight toward the start, and restarting there too would count it twice.
        restart = location[nodes.sentence] ** settings.forward
    else:
        location, restart = (_curves(of, structure, settings.gamma) for of in (sources, sources[nodes.sentence]))
    likeness = _likeness(analysis.sentence_vectors, kinds.statement / (2.0 + depth))
    emphasis = 2 ** _points(analysis, sections, kinds, trust, talk, lead_in, likeness)
    location = location * emphasis
    location = location / (np.bincount(sources, location) / np.bincount(sources))[sources]

    sentence = analysis.tokens.sentence
    body_weight = np.where(kinds.furniture[sentence] | roles.aside, settings.furniture, 1.0)
    restart = restart * body_weight[nodes.token]
    # Talk has many more words that say little, so they count for still less there.
    vote_weight = body_weight * settings.minor ** (roles.outside_noun_phrase * (1 + talk[sentence]) + roles.attribution)

    dependent = dependent_items(lead_in, kinds)
    fitness = np.where(kinds.statement, 1.0, settings.furniture) * emphasis ** np.where(emphasis > 1, RAISED, LOWERED)
    fitness *= settings.leaning ** needs(analysis, sections, kinds)
    fitness *= settings.flawed ** flaws(kinds, trust, dependent)
    fitness *= np.exp(settings.introducing * introductions(analysis, kinds.statement))
    # A long document's first statements say what it is, though their words may not recur.
    fitness *= np.where(
        sections.divided & (depth < OPENING) & (structure == "auto") & ~talk, OPENING_FITNESS**settings.sections, 1
    )
    topicality = np.exp(settings.gist * z_scores(likeness))
    return Priors(
        statement=kinds.statement,
        furniture=kinds.furniture,
        depth=depth,
        section=sections.main,
        lead_in=lead_in,
        dependent=dependent,
        location=location,
        topicality=topicality,
        fitness=fitness,
        clarity=clarity(analysis, sections, kinds, talk),
        restart=restart / restart.sum(),
        vote_weight=vote_weight,
    )


def _points(
    analysis: Analysis,
    sections: Sections,
    kinds: SentenceKinds,
    trust: Floats,
    talk: Bools,
    lead_in: Ints,
    likeness: Floats,
) -> Floats:
    settings, points = analysis.settings, np.zeros(len(talk))
    if settings.cues:
        cues = cue_points(analysis, sections, kinds, trust)
        # "We make these contributions:" speaks for its items.
        points += settings.cues * np.where(lead_in >= 0, np.maximum(cues, np.minimum(cues, 0) + cues[lead_in]), cues)
    if settings.sections:
        points += settings.sections * structure_points(analysis, sections, kinds)
    if settings.talk and talk.any():
        # Minutes may end each item with what was resolved.
        resolved = settings.sections * SUMMING_UP * sections.summing_up
        points = np.where(talk, settings.talk * talk_points(analysis, kinds, likeness) + resolved, points)
    return points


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
    before, after = places_in_runs(sources, kinds.statement)
    depths = {"pyramid": after, "hourglass": np.minimum(before, after), "rectangle": 0 * before}
    return depths.get(structure, before)


def _curves(sources: Ints, structure: Structure, gamma: float) -> Floats:
    """The paper's location weights, drawn over each document's own words or sentences."""
    counts = np.bincount(sources, minlength=1).tolist()
    return np.concatenate([count * location_weights(count, structure, gamma=gamma) for count in counts])
