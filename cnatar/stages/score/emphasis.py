"""The points that a written sentence earns by where it stands and by what it does. A point doubles its votes."""

import numpy as np

from cnatar.stages.score.echoes import sentence_echoes
from cnatar.stages.score.sections import Sections
from cnatar.stages.score.sentence_kinds import SentenceKinds
from cnatar.types.analysis import Analysis
from cnatar.types.arrays import Floats, group_z_scores, places_in_runs, runs

SHORT = 8  # Words.

SUMMING_UP, ECHOED, INSIDE, APPENDIX = 1.6, 0.45, -0.2, -1
FINDING, OBLIGATION, CONCLUSION = 1.3, 0.7, 1
DEFINITION, SIGNPOST, FORMULA, CITATION, QUESTION, SCRAP = -2, -2, -2, -1, -1, -1


def structure_points(analysis: Analysis, sections: Sections, kinds: SentenceKinds) -> Floats:
    sources, own, statement = analysis.sources, sections.own, kinds.statement
    # A section that sums up between the first and the last only says a part again.
    points = SUMMING_UP * sections.summing_up * sections.framing + APPENDIX * sections.appendix
    if sections.divided.any():
        echoes = group_z_scores(
            sentence_echoes(analysis, lambda word, echo: own[word] != own[echo]), sources, statement
        )
        from_an_end = np.minimum(*places_in_runs(sections.main, statement))
        points += sections.divided * (ECHOED * echoes + INSIDE * np.log(1 + from_an_end / 2))
    return points


def cue_points(analysis: Analysis, sections: Sections, kinds: SentenceKinds, trust: Floats) -> Floats:
    """Findings and obligations earn points, and definitions, formulas and signposts lose them."""
    cues = kinds.cues
    aside = DEFINITION * cues["definition"] + DEFINITION / 2 * sections.defining + SIGNPOST * cues["signpost"]
    # A paragraph that is half citations is all background: earlier work, or the law.
    paragraph = runs([(sentence.document, sentence.paragraph) for sentence in analysis.sentences])
    background = np.minimum(2 * np.bincount(paragraph, kinds.citing) / np.bincount(paragraph), 1)[paragraph]
    aside = aside + FORMULA * kinds.formula + CITATION * (kinds.citing + background)
    # "We find" and "must" mean less in a story than in a report.
    stated = FINDING * cues["finding"] + OBLIGATION * cues["obligation"] + CONCLUSION * cues["concluding"]
    stated += QUESTION * kinds.question + SCRAP * (analysis.lengths < SHORT)
    return aside.clip(min=-3) + trust * stated.clip(max=FINDING)
