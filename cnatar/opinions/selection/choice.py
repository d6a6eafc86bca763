"""Which points are printed, and in what order."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from cnatar.errors import UsageError
from cnatar.opinions.selection.consensus import Consensus
from cnatar.opinions.selection.meanings import Meanings
from cnatar.opinions.selection.points import Point
from cnatar.opinions.words import is_description, is_personal
from cnatar.types.words import count_words

POINTS = 10
"""The default length."""
ENOUGH = 4
"""Where many reviewers share more opinions than this, nothing else is printed."""
MOOD, SUPPORT, CLEAR = 1.5, 0.4, 1.3
"""An opinion is printed for its support if its tone, its reviewers' mood and the log of their number, so weighted,
come to CLEAR."""
SHARE = 0.2
"""Or if this share of the reviews has it."""
MISREAD = 2
"""A happy mood tells ever less against a complaint that more reviews make than this, since they are not all misread."""
CLEAR_COMPLAINT = -0.8
"""The tone at which one review's complaint is printed, if there is no other."""


@dataclass(frozen=True)
class Limit:
    """At most this many points, and words. With neither, the summary ends where it has said enough."""

    points: int | None = None
    words: int | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None and value < 1:
                raise UsageError(f"the summary's length is {value} {name}; give 1 or more")

    @property
    def is_given(self) -> bool:
        return bool(self.points or self.words)

    @property
    def most_points(self) -> int:
        return self.points or (self.words // 4 + 1 if self.words else POINTS)

    def kept(self, order: Iterable[int], texts: Sequence[str]) -> list[int]:
        """Of the texts that `order` numbers, best first, those that fit."""
        numbers: list[int] = []
        left = self.words or math.inf
        for number in order:
            if (size := count_words(texts[number])) <= left:
                numbers.append(number)
                left -= size
            if len(numbers) == self.most_points:
                break
        return numbers


def choose(
    points: Sequence[Point], reviews: int, consensus: Consensus, limit: Limit, *, any_remark: bool
) -> list[Point]:
    """First the opinions that reviewers share. Then, while the summary is short, whatever adds most to it.

    With `any_remark`, that may be a neutral remark of one reviewer's.
    """
    if not any_remark:
        points = [point for point in points if point.sentiment != "neutral" or _is_common_fact(point)] or points
    shared, texts = list(_in_turn(points, reviews)), [point.text for point in points]
    is_full = len(shared) > ENOUGH and not (any_remark or limit.is_given)
    order = shared if is_full else consensus.order(texts, shared, to_the_end=limit.is_given)
    return [points[number] for number in limit.kept(order, texts)]


def _in_turn(points: Sequence[Point], reviews: int) -> Iterator[int]:
    """Praise and complaints each by support. A side's claim to the next place falls with each that it has had."""
    shared = [number for number, point in enumerate(points) if _is_shared(point, reviews)]
    sides = {side: [own for own in shared if points[own].sentiment == side] for side in ("positive", "negative")}
    lone = [number for number, point in enumerate(points) if point.tone < CLEAR_COMPLAINT]
    sides["negative"] = sides["negative"] or sorted(lone, key=lambda number: -_weight(points[number]))[:1]
    had = Counter[str]()
    while waiting := [side for side in sides if sides[side]]:
        side = max(
            waiting, key=lambda side: (not had[side], math.sqrt(points[sides[side][0]].support) / (had[side] + 1))
        )
        had[side] += 1
        yield sides[side].pop(0)


def _weight(opinion: Point) -> float:
    """The fewer make a point, the more plainly they must mean it. A happy reviewer's complaint is often misread."""
    mood = opinion.mood * (min(MISREAD / opinion.support, 1) if opinion.mood > 0 else 1)
    plainness = opinion.tone if opinion.tone > 0 else -opinion.tone - MOOD * mood
    return plainness + SUPPORT * math.log(opinion.support)


def _is_common_fact(point: Point) -> bool:
    return point.support > 3 and is_description(point.text)


def _is_shared(point: Point, reviews: int) -> bool:
    """Whether reviewers share this opinion. A reviewer's own story needs more of them, as it says less of the item."""
    plain = point.is_verdict or (not is_personal(point.text) and len(point.text.split()) <= 10)
    return point.support >= (2 if plain else 4) and (_weight(point) > CLEAR or point.support >= SHARE * reviews)


def outline(points: Sequence[Point], meanings: Meanings) -> Iterator[tuple[str, Point]]:
    """Each point with a label such as 1.2, after the more general one that it falls under. The larger side leads."""
    weight = Counter[str]()
    for point in points:
        weight[point.sentiment] += point.support * (point.sentiment != "neutral")
    # Where there is no verdict, a point that names the item leads, so that the others' "it" has been introduced.
    naming = (point for point in points if point.is_verdict or point.text.startswith(("This ", "These ")))
    lead = max(naming, key=lambda point: (point.is_verdict, point.support), default=None)
    ranked = sorted(
        points, key=lambda one: (not (one.is_verdict or one is lead), -one.support, one.quoted.passage.start)
    )
    ranked.sort(key=lambda one: (-weight[one.sentiment], one.sentiment))
    parents = [_parent(point, ranked[:place], meanings) for place, point in enumerate(ranked)]

    def under(parent: int | None, prefix: str) -> Iterator[tuple[str, Point]]:
        for turn, child in enumerate((place for place, own in enumerate(parents) if own == parent), 1):
            yield f"{prefix}{turn}", ranked[child]
            yield from under(child, f"{prefix}{turn}.")

    return under(None, "")


def _parent(point: Point, earlier: Sequence[Point], meanings: Meanings) -> int | None:
    """The last of the earlier points that this one is a case of; a verdict on the whole item covers its side."""
    kin = [place for place, other in enumerate(earlier) if other.sentiment == point.sentiment]
    claims = [earlier[place].claim for place in kin]
    follows = meanings.inferences([point.claim] * len(kin), claims)[0]
    for place, odds in reversed(list(zip(kin, follows, strict=True))):
        other = earlier[place]
        if other.is_verdict or (odds > 0 and meanings.likeness([point.claim], [other.claim])[0, 0] > -1):
            return place
    return None
