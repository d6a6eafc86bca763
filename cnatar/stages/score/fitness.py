"""How well a sentence would read in a summary, away from its neighbours."""

import numpy as np

from cnatar.stages.score.sections import Sections
from cnatar.stages.score.sentence_kinds import SentenceKinds
from cnatar.types.analysis import Analysis
from cnatar.types.arrays import Bools, Floats, among, group_z_scores

SHORT = 12  # Words.

REFERRING, DANGLING, QUALIFIED, SLIGHT = 4, 3, 0.7, 1
SPEECH, DEFINING, UNFINISHED, FRAGMENT = 2, 3, 6, 5  # A fragment is most often unfinished too.


def needs(analysis: Analysis, sections: Sections, kinds: SentenceKinds) -> Floats:
    """How much each sentence needs its neighbours, as a power of `leaning`."""
    return (
        kinds.leaning
        + np.maximum(REFERRING * kinds.referring, DANGLING * kinds.dangling)
        + QUALIFIED * analysis.having(among(analysis.tokens.pos, "SCONJ"))
        + SLIGHT * ((analysis.lengths < SHORT) & (sections.summing_up == 0))
    )


def flaws(kinds: SentenceKinds, trust: Floats, dependent: Bools) -> Floats:
    """What no neighbour mends, as a power of `flawed`. In a licence or a manual, "you" is no flaw."""
    return (
        trust * kinds.personal
        + SPEECH * kinds.speech
        + DEFINING * kinds.cues["definition"]
        + UNFINISHED * (kinds.unfinished | dependent)
        + FRAGMENT * kinds.fragment
    )


def introductions(analysis: Analysis, statement: Bools) -> Floats:
    """How densely each sentence is the first to name what its document goes on about, in standard scores."""
    nodes, tokens = analysis.nodes, analysis.tokens
    noun = among(tokens.pos, "NOUN", "PROPN")[nodes.token] | (not tokens.parsed)
    stated = np.flatnonzero(statement[nodes.sentence])
    term = analysis.sources[nodes.sentence] * len(nodes.names) + nodes.lemma
    _, first, uses = np.unique(term[stated], return_index=True, return_counts=True)
    new = np.bincount(nodes.sentence[stated[first]], noun[stated[first]] * np.log(uses), len(statement))
    return group_z_scores(new / (analysis.lengths + 5), analysis.sources, statement)
