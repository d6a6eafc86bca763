"""How well a sentence of a long text would be understood with nothing before it. The first ranks go by this too."""

import numpy as np

from cnatar.stages.score.sections import Sections
from cnatar.stages.score.sentence_kinds import SentenceKinds
from cnatar.types.analysis import Analysis
from cnatar.types.arrays import Bools, Floats, among, places_in_runs

LONG = (50, 150)  # Sentences. The longer a text, the more its sentences take for granted.
FULL = 16  # Words. A shorter sentence leaves something unsaid.
DEEPEST = 2  # Levels of subheadings.
OPENING = 2  # The statements that open a main section.

# Each doubt divides a sentence's clarity by e to this power.
POINTING, LEANING, KNOWN = 0.9, 0.45, 0.55
BROKEN, TERSE, SUBJECTLESS, ASIDE = 1.1, 0.9, 0.55, 0.9
NESTED, LATER = 0.55, 0.35


def clarity(analysis: Analysis, sections: Sections, kinds: SentenceKinds, talk: Bools) -> Floats:
    """From 0 to 1. It is 1 in talk, where these signs tell little, and outside English, where they are unchecked."""
    weight = (
        analysis.settings.clarity * ~talk * np.interp(np.bincount(analysis.sources), LONG, (0, 1))[analysis.sources]
    )
    if analysis.language != "en" or not weight.any():
        return np.ones(len(talk))
    doubts = (
        POINTING * kinds.referring
        + POINTING * kinds.dangling
        + LEANING * kinds.leaning
        + KNOWN * _known_subjects(analysis)
        + BROKEN * (kinds.unfinished | kinds.fragment)
        + TERSE * np.log(FULL / analysis.lengths.clip(4, FULL))
        + SUBJECTLESS * kinds.command
        + ASIDE * (kinds.formula | kinds.cues["signpost"])
        # A subsection, and whatever follows a chapter's opening, builds on what came before.
        + NESTED * np.clip([len(sentence.section) - 1 for sentence in analysis.sentences], 0, DEEPEST)
        + LATER * (places_in_runs(sections.main, kinds.statement)[0] >= OPENING)
    )
    return np.exp(-weight * doubts)


def _known_subjects(analysis: Analysis) -> Floats:
    """1 if "the" takes the subject for known, and 2 if nothing else says which is meant: "The result is copied."."""
    tokens = analysis.tokens
    subject = among(tokens.dep, "nsubj", "nsubjpass") & among(tokens.dep, "ROOT")[tokens.head]
    known = subject & among(tokens.pos, "NOUN") & tokens.governs(among(tokens.lemma, "the"))
    bare = known & ~tokens.governs(among(tokens.dep, "prep", "relcl", "acl", "compound", "poss", "appos"))
    return analysis.having(known).astype(float) + analysis.having(bare)
