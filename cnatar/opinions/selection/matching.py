"""Which wordings make a point. The weights were fitted to model-labelled pairs from real reviews."""

import math
from collections.abc import Sequence
from itertools import compress

import numpy as np

from cnatar.opinions.selection.meanings import NEAR, Meanings
from cnatar.types.arrays import Floats

FEW = 100
"""With fewer wordings than this, the slow encoder reads them all, and nothing is guessed."""
RISE = 0.75
"""The more wordings there are over FEW, the more come near a point by chance. Bars rise so with their log."""
PROMISING, STRICTER = 2.8, 0.8
"""The most that they rise: the guessed likeness at which a wording is worth the slow models' reading, and AGREES."""
LIKENESS, FOLLOWS, AGREES = 0.6, 0.3, 1.2
"""A wording is counted if its likeness to the point and the judge's log odds that it entails it, so weighted, and the
product of their tones, come to AGREES."""
SURE = 3.0
"""The log odds at which the judge is believed that two statements contradict each other. It is seldom surer than this
of an entailment, so it is not asked where that would not be enough."""
SIDE = 0.1
"""The product of two tones at which they are on the same side. At minus this, they are on opposite ones."""
SHORT, MARGIN, RIVAL = 7, 1.0, -1.2
"""The judge misses loose paraphrases. So among FEW wordings, a group's own is counted too if it has at most SHORT
words, and its likeness to any other group is under RIVAL, and MARGIN under that to its own."""
APART, ALIKE = 2.5, 6.0
"""A wording that does not entail the point is not counted if it is APART more like the others that do not. "The room
was spacious" and "a very spacious room" are both like "the room was clean", and make a point of their own. A likeness
over ALIKE counts as no more, since it comes of having the same words."""


class Matcher:
    def __init__(self, texts: Sequence[str], groups: Sequence[Sequence[str]], meanings: Meanings) -> None:
        """`texts` are all of an item's wordings that give a reason, and `groups` those of them that were grouped."""
        self._texts, self._subjects, self._meanings = texts, meanings.subjects(texts), meanings
        self._settled = _settled(groups, meanings) if len(texts) < FEW else set()
        self._rise = RISE * math.log(max(len(texts) / FEW, 1))

    def agreeing(self, claim: str, group: Sequence[str]) -> list[str]:
        """The other wordings that make this claim, which stands for the group."""
        meanings = self._meanings
        if not (texts := [text for text in self._promising(claim, group) if text != claim]):
            return []
        sides = meanings.tones(texts) * meanings.tones([claim])
        scores = LIKENESS * meanings.likeness(texts, [claim])[:, 0] + sides - AGREES - min(self._rise, STRICTER)
        settled = np.array([text in group and text in self._settled for text in texts]) & (sides > SIDE)
        settled &= len(group) > 2  # Any two remarks may be left over together.
        due = (settled | (scores + FOLLOWS * SURE > 0)) & (sides > -SIDE)
        asked = [*compress(texts, due)]
        follows, contradicts = meanings.inferences(asked, [claim] * len(asked))
        passes = (settled[due] | (scores[due] + FOLLOWS * follows > 0)) & (contradicts < SURE)
        entailing, loose = [*compress(asked, passes & (follows > 0))], [*compress(asked, passes & (follows <= 0))]
        doubtful = [text for text in dict.fromkeys([*group, *loose]) if text != claim and text not in entailing]
        if loose and len(doubtful) > 1:
            own, theirs = _mean_likeness(loose, [[claim, *entailing], doubtful], meanings).T
            loose = [*compress(loose, np.minimum(theirs, ALIKE) - own < APART)]
        return entailing + loose

    def _promising(self, claim: str, group: Sequence[str]) -> list[str]:
        """The group's own wordings, and those that the fast encoder cannot rule out."""
        if len(self._texts) < FEW:
            return list(self._texts)
        near = [*compress(self._texts, self._subjects @ self._meanings.subjects([claim])[0] > NEAR)]
        guesses = self._meanings.likeness(near, [claim], guess=True)[:, 0]
        return list(dict.fromkeys([*group, *compress(near, guesses > min(self._rise, PROMISING))]))


def _settled(groups: Sequence[Sequence[str]], meanings: Meanings) -> set[str]:
    """The short wordings that plainly belong with their group."""
    if not (texts := [text for group in groups for text in group]):
        return set()
    means = _mean_likeness(texts, groups, meanings)
    own = np.eye(len(groups), dtype=bool).repeat([len(group) for group in groups], 0)
    clear = np.where(own, -np.inf, means).max(1) < np.minimum(means[own] - MARGIN, RIVAL)
    return {text for text in compress(texts, clear) if len(text.split()) <= SHORT}


def _mean_likeness(texts: Sequence[str], groups: Sequence[Sequence[str]], meanings: Meanings) -> Floats:
    """A wording is no witness for itself. -> (texts, groups)"""
    others = [text for group in groups for text in group]
    members = np.eye(len(groups)).repeat([len(group) for group in groups], 0)
    differs = np.array(texts, object)[:, None] != np.array(others, object)
    return np.asarray((meanings.likeness(texts, others) * differs) @ members / np.maximum(differs @ members, 1))
