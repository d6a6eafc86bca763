"""Statements to points: group those that say the same, word each group, and count the reviews that agree."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import numpy as np

from cnatar.opinions.selection.consensus import Consensus
from cnatar.opinions.selection.groups import Group, groups, refined
from cnatar.opinions.selection.meanings import NEAR, NEUTRAL, Meanings, sway
from cnatar.opinions.selection.retractions import Retractions
from cnatar.opinions.selection.statements import NEGATION, Statement
from cnatar.opinions.summary import Sentiment
from cnatar.opinions.text import Passage, is_prose
from cnatar.opinions.words import is_description, is_personal, words
from cnatar.types.arrays import best_first

FEW = 100
"""With fewer wordings than this, every group is counted, and nothing is guessed."""
SPARE = 5
"""Otherwise so many more are counted than will be printed, since some turn out to be repeats or small."""
PROMISING = 0.75
"""The guessed likeness to a group at which a wording is worth the slow encoder's reading."""
AGREES = 0.7
"""What a wording needs to be counted: its likeness to the group, plus the log odds that it entails the point."""
FOR, AGAINST = 0.5, 0.8
"""What the judge's log odds are multiplied by."""
MEMBER, ENTAILED = 3.0, 1.5
"""What being in the group adds, and the most that entailment does."""
SHORT, DOUBT = 11, 0.35
"""Long statements can share a subject and say different things. So for each word that a wording and the point have
over SHORT, being in the group counts DOUBT less, and no entailment counts DOUBT more."""
FLAT = 2.0
"""No entailment counts this much more if the wording is far less warm or angry than the group, as a mere mention is."""
FOLLOWS = 1.0
"""The log odds at which the judge is believed that one statement entails another."""
OPPOSITE = 0.995
"""The chance at which it is believed that they contradict. It finds lesser ones between mere paraphrases."""
SHARED = 0.5
"""A point is a repeat if this share of its wordings is counted for better supported ones."""
DESCRIPTION = 1.5
"""What a description's tone is multiplied by: people describe what pleases or annoys them."""
STORY = 0.4
"""The least tone at which what happened to a reviewer is praise or a complaint."""
FEW_REVIEWS = 12
"""So few reviews share few opinions. Their summary may have neutral remarks, and its wording counts for more."""
USUAL, USUAL_OF_FEW = 10, 60
"""In wording a point, the worth of the words that reviewers use."""
DETAIL = 1.5
"""And the cost of a word that few of its other wordings have, or of an "and"."""
CONTEXT = 12
"""So many reviews are read for the mood in which they report a fact."""

_JOINING = frozenset(["and", "with"])


@dataclass(frozen=True)
class Point:
    quoted: Statement
    wordings: dict[str, list[Statement]]
    """All the statements that make it, by their text as it is matched. The quoted one's comes first."""
    tone: float
    is_verdict: bool

    @property
    def text(self) -> str:
        return self.quoted.quote or self.quoted.text

    @property
    def claim(self) -> str:
        return next(iter(self.wordings))

    @cached_property
    def evidence(self) -> tuple[Passage, ...]:
        """A sentence from each review that makes the point: the quoted one, then the others in the reviews' order."""
        passages = [statement.passage for own in self.wordings.values() for statement in own]
        first: dict[int, Passage] = {}
        for passage in self.quoted.passage, *sorted(passages, key=lambda passage: passage.review):
            first.setdefault(passage.review, passage)
        return tuple(first.values())

    @property
    def support(self) -> int:
        return len(self.evidence)

    @property
    def sentiment(self) -> Sentiment:
        return sentiment(self.tone)


def sentiment(tone: float) -> Sentiment:
    return "positive" if tone > NEUTRAL else "negative" if tone < -NEUTRAL else "neutral"


class Tally:
    """One item's statements, under their distinct wordings."""

    def __init__(
        self, statements: Sequence[Statement], meanings: Meanings, retractions: Retractions, consensus: Consensus
    ) -> None:
        self._meanings, self._retractions, self._consensus = meanings, retractions, consensus
        self._said: defaultdict[str, list[Statement]] = defaultdict(list)
        self._reviews: defaultdict[int, list[str]] = defaultdict(list)
        for statement in statements:
            self._said[text := meanings.unnamed(statement.text)].append(statement)
            self._reviews[statement.passage.review].append(text)
        self._specific = [text for text in self._said if not meanings.is_verdict(text)]
        self._subjects = meanings.subjects(self._specific)

    def points(self, most: int) -> list[Point]:
        """Somewhat over `most`, if there are so many, the best supported first. No side crowds another out."""
        found = sorted(groups(self._said, self._meanings), key=lambda group: -group.estimate)
        if len(self._said) >= FEW:
            taken, worth = Counter[Sentiment](), list[float]()
            for group in found:
                taken[side := sentiment(self._tone(group.wordings))] += 1
                worth.append(math.sqrt(group.estimate) / (taken[side] + 2) / (3 if side == "neutral" else 1))
                worth[-1] /= 1 if group.is_verdict or is_description(group.wordings[0]) else 1.5
            found = [found[place] for place in sorted(best_first(np.array(worth))[: most + SPARE])]
        found = refined(found, self._meanings)
        grouped = {text for group in found if len(group.wordings) > 1 for text in group.wordings}
        return list(_distinct(filter(None, (self._counted(group, grouped) for group in found))))

    def _tone(self, wordings: Sequence[str]) -> float:
        return float(self._meanings.tones(wordings).mean())

    def _counted(self, group: Group, grouped: Set[str]) -> Point | None:
        if not (quotable := self._quotable(group)):
            return None
        claim, quoted = self._best_worded(quotable)
        agreeing = group.wordings if group.is_verdict else self._agreeing(claim, group.wordings, grouped)
        said = self._standing([claim, *agreeing])
        return Point(quoted, said, self._point_tone(claim, said), group.is_verdict)

    def _standing(self, wordings: Sequence[str]) -> dict[str, list[Statement]]:
        """Each wording's statements that their reviews do not take back, if it has any."""
        undone = self._retractions.undone([one for text in wordings for one in self._said[text]])
        return {text: own for text in wordings if (own := [one for one in self._said[text] if one not in undone])}

    def _point_tone(self, claim: str, said: dict[str, list[Statement]]) -> float:
        tones, describes = (self._tone(list(said)), self._tone([claim])), is_description(claim)
        # A reviewer's story that is neutral by itself stays so, whatever goes with it.
        tone = DESCRIPTION * fmean(tones) if describes else min(tones, key=abs)
        denies = bool(NEGATION.search(claim))
        if abs(tone) < (3 if denies else 2) * NEUTRAL and (describes or denies):
            if (mood := self._mood(said)) * tone > 0:
                return tone + mood
            if mood < -NEUTRAL:  # Faint praise from people who otherwise complain is more likely a misreading.
                return 0
        return tone if describes or abs(tone) > STORY else 0

    def _mood(self, said: dict[str, list[Statement]]) -> float:
        """The tone of what else these reviewers say. It tells that a fact, as "it is not unlocked", is a complaint."""
        reviews = list(dict.fromkeys(one.passage.review for same in said.values() for one in same))[:CONTEXT]
        others = [text for review in reviews for text in self._reviews[review][:4] if text not in said]
        return float(self._meanings.tones(others, guess=True).sum() / (len(others) + 4)) if len(reviews) > 1 else 0

    def _quotable(self, group: Group) -> list[tuple[str, Statement]]:
        """The statements that stand alone; failing any, those that keep their tone with the "but" that follows."""
        options = [(text, one) for text, own in self._standing(group.wordings).items() for one in own if one.quote]
        if (alone := [option for option in options if option[1].alone]) or group.is_verdict:
            return alone
        side = sentiment(self._tone(group.wordings))
        return [option for option in options[:8] if sentiment(self._tone([option[1].quote or ""])) == side]

    def _best_worded(self, quotable: Sequence[tuple[str, Statement]]) -> tuple[str, Statement]:
        """The one that is most like the others, has a clear tone, reads well, and has the words that reviewers use."""
        texts = list(dict.fromkeys(text for text, _ in quotable))
        tones, weights = self._meanings.tones(texts), np.sqrt([len(self._said[text]) for text in texts])
        clear = 6 * np.minimum(np.sign(np.median(tones)) * tones, 0.6)
        typical = dict(zip(texts, self._meanings.mean_likeness(texts, weights) + clear, strict=True))

        reasons = Counter(stem for text in texts for stem in self._meanings.reasons(text))

        def merit(option: tuple[str, Statement]) -> float:
            text, quote = option[0], option[1].quote or ""
            size = len(quote.split())
            faults = 0.5 * max(size - 7, 0) + (size < 4) + is_personal(quote) + 2 * (not is_prose(quote))
            if len(self._reviews) <= FEW_REVIEWS:
                return float(typical[text] - faults + USUAL_OF_FEW * self._consensus.density(quote))
            # Every review that is counted should say all of it, so a detail that the others lack is a fault.
            details = sum(max(1 - 2.5 * (reasons[stem] - 1) / len(texts), 0) for stem in self._meanings.reasons(text))
            faults += DETAIL * (details + (not _JOINING.isdisjoint(words(quote))))
            return float(typical[text] - faults + USUAL * self._consensus.density(quote))

        return max(quotable, key=merit)

    def _promising(self, wordings: list[str]) -> list[str]:
        """The group's own wordings, and those that the fast encoder cannot rule out."""
        near = np.flatnonzero(self._subjects @ self._meanings.subjects(wordings).mean(0) > NEAR)
        texts = [self._specific[row] for row in near]
        if not texts or len(self._said) < FEW:
            return texts
        guesses = self._meanings.likeness(texts, wordings, guess=True).mean(1)
        return [text for text, guess in zip(texts, guesses, strict=True) if guess > PROMISING or text in wordings]

    def _agreeing(self, claim: str, wordings: list[str], grouped: Set[str]) -> list[str]:
        """The other wordings that make the point."""
        meanings = self._meanings
        if not (texts := [text for text in self._promising(wordings) if text != claim]):
            return []
        same = np.array(texts, object)[:, None] == np.array(wordings, object)  # A wording is no witness for itself.
        member, anywhere = same.any(1), np.array([text in grouped for text in texts])
        scores = (meanings.likeness(texts, wordings) * ~same).sum(1) / np.maximum((~same).sum(1), 1)
        excess = DOUBT * np.maximum([len(f"{claim} {text}".split()) - SHORT for text in texts], 0)
        scores += member * np.maximum(MEMBER - excess, 0)
        tone = self._tone(wordings)
        leanings = np.sign(tone) * meanings.tones(texts)
        scores[leanings < min(-NEUTRAL, abs(tone) - 1)] = -np.inf

        # The judge is slow, so it reads only the groups' wordings, and those whose fate it can change.
        flat = leanings < abs(tone) - 2 * NEUTRAL
        doubt = 1 + excess + FLAT * flat + [sway(text, claim) for text in texts]
        due = np.flatnonzero((scores + ENTAILED > AGREES) & (anywhere | (scores - doubt < AGREES)))
        follows, contradicts = meanings.inferences([texts[place] for place in due], [claim] * len(due))
        scores[due] += np.clip(follows * np.where(follows > 0, FOR, AGAINST), -doubt[due], ENTAILED)
        opposed = contradicts > np.where(flat[due], 0.5, OPPOSITE)
        # What makes another point makes this one too only if it entails it, as "clean and big" does "big".
        scores[due[opposed | ((anywhere & ~member)[due] & (follows < FOLLOWS))]] = -np.inf
        return [texts[place] for place in np.flatnonzero(scores > AGREES)]


def _distinct(points: Iterable[Point]) -> Iterator[Point]:
    """The best supported first, without those whose statements are largely counted already."""
    counted: set[str] = set()
    for point in sorted(points, key=lambda point: -point.support):
        if len(counted & point.wordings.keys()) < SHARED * len(point.wordings):
            counted |= point.wordings.keys()
            yield point
