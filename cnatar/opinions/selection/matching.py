"""Which wordings make a point. The weights were fitted to model-labelled pairs, from real and model-written reviews."""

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
LIKENESS, FOLLOWS, CONTRADICTS, TONE, AGREES = 0.42, 0.25, 0.05, 0.75, 0.85
"""A wording is counted if these, so weighted, and its margin come to AGREES: its likeness to the point, the judge's log
odds that it entails the point, less those that it contradicts it, and the product of their tones."""
MARGIN, MARGINS, UNLIKE = 0.25, (-2, 3), -4.0
"""A margin is how much more a wording is like the point's group than like any other, which is at least UNLIKE. These
are its weight and its range."""
FIRM, MEMBER, FIRM_MARGIN = 5, 2.0, 0.5
"""The judge misses loose paraphrases. But among FEW wordings, a group that FIRM reviews have is seldom an accident, so
its own gain MEMBER, and a margin has this weight. A smaller group there tells nothing."""
SURE = 3.0
"""The log odds at which the judge is believed that two statements contradict each other. It is seldom surer than this
of an entailment, so it is not asked where that would not be enough."""
SIDE = 0.1
"""At minus this product of their tones, two statements are on opposite sides."""
APART, ALIKE = 3.5, 6.0
"""A wording that does not entail the point is not counted if it is APART more like the others that do not. "The room
was spacious" and "a very spacious room" are both like "the room was clean", and make a point of their own. A likeness
over ALIKE counts as no more, since it comes of having the same words."""


class Matcher:
    def __init__(self, texts: Sequence[str], groups: Sequence[Sequence[str]], meanings: Meanings) -> None:
        """`texts` are all of an item's wordings that give a reason, and `groups` those of them that were grouped."""
        self._texts, self._groups, self._meanings = texts, groups, meanings
        self._subjects = meanings.subjects(texts)
        self._rise = RISE * math.log(max(len(texts) / FEW, 1))

    def agreeing(self, claim: str, group: Sequence[str], reviews: int) -> list[str]:
        """The other wordings that make this claim, which stands for a group that so many reviews have."""
        meanings = self._meanings
        if not (texts := [text for text in self._promising(claim, group) if text != claim]):
            return []
        sides = meanings.tones(texts) * meanings.tones([claim])
        scores = self._scores(texts, claim, group, reviews) + TONE * sides
        due = (scores + (FOLLOWS + CONTRADICTS) * SURE > 0) & (sides > -SIDE)
        asked = [*compress(texts, due)]
        follows, contradicts = meanings.inferences(asked, [claim] * len(asked))
        passes = (scores[due] + FOLLOWS * follows - CONTRADICTS * contradicts > 0) & (contradicts < SURE)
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

    def _scores(self, texts: Sequence[str], claim: str, group: Sequence[str], reviews: int) -> Floats:
        """The log odds that each makes the claim, before its tone and the judge are heard."""
        scores = LIKENESS * np.minimum(self._meanings.likeness(texts, [claim])[:, 0], ALIKE)
        if len(self._texts) >= FEW:
            scores += MARGIN * self._margins(texts, group)
        elif reviews >= FIRM:
            scores += FIRM_MARGIN * self._margins(texts, group) + MEMBER * np.isin(texts, group)
        return np.asarray(scores - AGREES - min(self._rise, STRICTER))

    def _margins(self, texts: Sequence[str], group: Sequence[str]) -> Floats:
        """How much more each is like this group than like any other. A lone wording is no rival."""
        rivals = ([text for text in other if text not in group] for other in self._groups)
        means = _mean_likeness(texts, [group, *(rival for rival in rivals if len(rival) > 1)], self._meanings)
        return np.asarray(np.clip(means[:, 0] - means[:, 1:].max(1, initial=UNLIKE), *MARGINS))


def _mean_likeness(texts: Sequence[str], groups: Sequence[Sequence[str]], meanings: Meanings) -> Floats:
    """A wording is no witness for itself. -> (texts, groups)"""
    others = [text for group in groups for text in group]
    members = np.eye(len(groups)).repeat([len(group) for group in groups], 0)
    differs = np.array(texts, object)[:, None] != np.array(others, object)
    return np.asarray((meanings.likeness(texts, others) * differs) @ members / np.maximum(differs @ members, 1))
