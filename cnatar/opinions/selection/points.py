"""Statements to points: group those that say the same, word each group, and count the reviews that agree."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean

import numpy as np

from cnatar.opinions.selection.consensus import Consensus
from cnatar.opinions.selection.groups import Group, gives_no_reason, groups, reviews_of
from cnatar.opinions.selection.matching import FEW, Matcher
from cnatar.opinions.selection.meanings import NEUTRAL, Meanings
from cnatar.opinions.selection.retractions import Retractions
from cnatar.opinions.selection.statements import Statement, compounds
from cnatar.opinions.summary import Sentiment
from cnatar.opinions.text import Passage, is_prose
from cnatar.opinions.words import content, is_description, is_personal, words
from cnatar.types.arrays import best_first

SPARE = 8
"""In a large item, so many more groups are counted than will be printed, since some turn out to be repeats or small."""
LEFT = 2 / 3
"""What a group has left is counted in turn if it was said so often, beside the support of the point before it."""
ONE_TURN = 1500
"""With more wordings than this, each turn is slow, and what a group has left is seldom among the largest points."""
SHARED = 0.5
"""A point is a repeat if this share of its wordings is counted for better supported ones."""
REPEAT = -0.7
"""Or if its likeness to one of them is over this, and either entails the other."""
FEW_REVIEWS = 12
"""So few reviews share few opinions, so their summary may have any one reviewer's remark."""
USUAL = 10
"""In wording a point, the worth of the words that reviewers use."""
DETAIL, MANY = 1.5, 5
"""And the cost of a word that few of its other wordings have, or of an "and", where those are over MANY."""
MORE = 3
"""A statement that is counted for a point is a remark of its own too, if it has so many more words of content."""

_JOINING = frozenset(["and", "with"])


@dataclass(frozen=True)
class Point:
    quoted: Statement
    wordings: dict[str, list[Statement]]
    """All the statements that make it, by their text as it is matched. The quoted one's comes first."""
    tone: float
    mood: float
    """How much happier its reviewers are than the item's others, by the tone of what else they say."""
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
        for statement in statements:
            self._said[meanings.unnamed(statement.text)].append(statement)
        self._statements = statements
        self._groups = sorted(groups(self._said, meanings), key=lambda group: -group.estimate)
        specific = [text for text in self._said if not meanings.is_verdict(text)]
        self._matcher = Matcher(specific, [group.wordings for group in self._groups if not group.is_verdict], meanings)

    def points(self, most: int, *, any_remark: bool) -> list[Point]:
        """Somewhat over `most`, if there are so many, the best supported first. No side crowds another out.

        With `any_remark`, what only one reviewer says is among them.
        """
        is_small = len(self._said) < FEW
        points, counted = list[Point](), set[str]()
        for group in self._groups if is_small else self._largest(most + SPARE, stories=any_remark):
            # What the judge turns away, as "too big" among "too small", may make a point of its own.
            left = [text for text in group.wordings if text not in counted]
            while left and (point := self._counted(replace(group, wordings=left))):
                points.append(point)
                counted |= point.wordings.keys()
                left = [text for text in left if text not in counted]
                is_many = sum(len(self._said[text]) for text in left) >= LEFT * point.support
                if len(self._said) > ONE_TURN or not (is_many or (is_small and (any_remark or len(left) > 1))):
                    break
        points = self._distinct(self._with_verdicts_joined(points))
        return points + self._remarks(points) if any_remark and is_small else points

    def _remarks(self, points: Sequence[Point]) -> list[Point]:
        """What one reviewer says beyond these points: a sentence that joins statements, or one that adds detail."""
        shared = [point for point in points if point.support > 1]
        claims = {one: content(point.text) for point in shared for own in point.wordings.values() for one in own}
        quoted = {point.quoted for point in points}
        options = [*compounds(self._statements), *((one, [one]) for one in claims if one.quote and one not in quoted)]
        found = [
            whole
            for whole, parts in options
            if quoted.isdisjoint(claims.keys() & parts)
            and all(len(content(whole.text)) >= len(claims[one]) + MORE for one in parts if one in claims)
            and not self._retractions.undone(parts)
        ]
        tones = self._meanings.tones(texts := [self._meanings.unnamed(one.text) for one in found]).tolist()
        return [Point(one, {text: [one]}, tone, 0, False) for one, text, tone in zip(found, texts, tones, strict=True)]

    def _largest(self, count: int, *, stories: bool) -> list[Group]:
        """Of each side in turn. Without `stories`, none that only tells, in a neutral tone, what reviewers did."""
        taken, worth = Counter[Sentiment](), dict[int, float]()
        for place, group in enumerate(self._groups):
            side = sentiment(self._tone(group.wordings))
            if stories or side != "neutral" or fmean(map(is_description, group.wordings)) > 0.5:
                taken[side] += 1
                worth[place] = math.sqrt(group.estimate) / (taken[side] + 2) / (3 if side == "neutral" else 1)
        return [self._groups[place] for place in sorted(heapq.nlargest(count, worth, key=worth.__getitem__))]

    def _tone(self, wordings: Sequence[str]) -> float:
        return float(self._meanings.tones(wordings).mean())

    def _counted(self, group: Group) -> Point | None:
        if not (quotable := self._quotable(group)):
            return None
        claim, quoted = self._best_worded(quotable)
        reviews = len(reviews_of(group.wordings, self._said))
        agreeing = group.wordings if group.is_verdict else self._matcher.agreeing(claim, group.wordings, reviews)
        said = self._standing([claim, *agreeing])
        tone = fmean([self._tone(list(said)), self._tone([claim])])
        return Point(quoted, said, tone, self._mood(said), group.is_verdict)

    def _mood(self, said: dict[str, list[Statement]]) -> float:
        reviews = reviews_of(said, said)
        others = ([tone for text, tone in self._review_tones[review] if text not in said] for review in reviews)
        return sum(sum(own) / (len(own) + 1) for own in others) / len(reviews)

    @cached_property
    def _review_tones(self) -> dict[int, list[tuple[str, float]]]:
        """Each review's wordings, with how much warmer they are than the item's others."""
        tones = self._meanings.tones(list(self._said), guess=len(self._said) >= FEW)
        found: defaultdict[int, list[tuple[str, float]]] = defaultdict(list)
        for (text, own), tone in zip(self._said.items(), (tones - tones.mean()).tolist(), strict=True):
            for statement in own:
                found[statement.passage.review].append((text, tone))
        return found

    def _standing(self, wordings: Sequence[str]) -> dict[str, list[Statement]]:
        """Each wording's statements that their reviews do not take back, if it has any."""
        undone = self._retractions.undone([one for text in wordings for one in self._said[text]])
        return {text: own for text in wordings if (own := [one for one in self._said[text] if one not in undone])}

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
        heaviest = best_first(weights)[:100]
        likeness = np.average(self._meanings.likeness(texts, [texts[row] for row in heaviest]), 1, weights[heaviest])
        typical = dict(zip(texts, 2 * likeness + 6 * np.sign(np.median(tones)) * tones, strict=True))
        reasons = Counter(stem for text in texts for stem in self._meanings.reasons(text))

        def merit(option: tuple[str, Statement]) -> float:
            text, quote = option[0], option[1].quote or ""
            size = len(quote.split())
            faults = 0.5 * max(size - 7, 0) + (size < 4) + is_personal(quote) + 2 * (not is_prose(quote))
            # Every review that is counted should say all of it, so a detail that the others lack is a fault.
            details = sum(max(1 - 2.5 * (reasons[stem] - 1) / len(texts), 0) for stem in self._meanings.reasons(text))
            faults += DETAIL * (len(texts) > MANY) * (details + (not _JOINING.isdisjoint(words(quote))))
            return float(typical[text] - faults + USUAL * self._consensus.density(quote))

        return max(quotable, key=merit)

    def _with_verdicts_joined(self, points: Sequence[Point]) -> list[Point]:
        kept = [point for point in points if not point.is_verdict]
        for verdict in (point for point in points if point.is_verdict):
            same = [point for point in kept if point.sentiment == verdict.sentiment and self._says(verdict, point)]
            wordings = {text: own for point in (verdict, *same) for text, own in point.wordings.items()}
            kept = [*(point for point in kept if point not in same), replace(verdict, wordings=wordings)]
        return kept

    def _says(self, verdict: Point, point: Point) -> bool:
        """Whether the verdict says all that the point does, as "a great phone" does of "an awsome phone"."""
        meanings, claim = self._meanings, point.claim
        if point.is_verdict:
            return False
        if point.support > 2 and meanings.names_item(claim) and gives_no_reason([*point.wordings], meanings):
            return True
        is_near = meanings.likeness([claim], [verdict.claim])[0, 0] > 0
        return bool(is_near and meanings.inferences([verdict.claim], [claim])[0][0] > 0)

    def _distinct(self, points: Iterable[Point]) -> list[Point]:
        """The best supported first, without those that say little more than these do."""
        kept, counted = list[Point](), set[str]()
        for point in sorted(points, key=lambda point: -point.support):
            is_new = len(counted & point.wordings.keys()) < SHARED * len(point.wordings)
            if is_new and not any(self._repeats(point, other) for other in kept):
                kept.append(point)
                counted |= point.wordings.keys()
        return kept

    def _repeats(self, point: Point, other: Point) -> bool:
        if point.is_verdict or other.is_verdict or point.tone * other.tone < 0:
            return False
        if self._meanings.likeness([*point.wordings], [*other.wordings]).mean() < REPEAT:
            return False
        claims = [point.claim, other.claim]
        return bool(self._meanings.inferences(claims, claims[::-1])[0].max() > 0)
