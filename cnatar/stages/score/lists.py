"""Which sentences are whole only together: a lead-in and its list."""

import numpy as np

from cnatar.stages.score.sentence_kinds import SentenceKinds
from cnatar.types.analysis import Analysis
from cnatar.types.arrays import Bools, Ints


def lead_ins(analysis: Analysis, kinds: SentenceKinds) -> Ints:
    """For the first sentence of each item, the unfinished sentence that leads into its list; -1 for any other."""
    last: dict[tuple[int, int | None], int] = {}
    found = []
    for place, sentence in enumerate(analysis.sentences):
        first = (sentence.document, sentence.paragraph) not in last
        found.append(last.get((sentence.document, sentence.lead_in), -1) if first else -1)
        last[sentence.document, sentence.paragraph] = place
    lead_in = np.array(found, np.int64)
    return np.where((lead_in >= 0) & (kinds.unfinished & kinds.statement)[lead_in] & kinds.statement, lead_in, -1)


def dependent_items(lead_in: Ints, kinds: SentenceKinds) -> Bools:
    """The items that would mislead alone: "Destroy the copies." may hold only "If the licence ends:"."""
    return (lead_in >= 0) & (kinds.command | kinds.unfinished | kinds.cues["condition"][lead_in])
