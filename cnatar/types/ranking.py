"""The result: a document's sentences, best first, and the ways to cut them to a length."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, Protocol, Self

from cnatar.errors import UsageError
from cnatar.types.document import Document, Kind

if TYPE_CHECKING:
    from cnatar.types.analysis import Sentence

Order = Literal["rank", "document"]


@dataclass(frozen=True, slots=True)
class RankedSentence:
    rank: int
    index: int
    text: str
    start: int
    end: int
    paragraph: int
    score: float
    topic: int
    kind: Kind = "prose"
    page: int | None = None
    time: float | None = None
    source: str | None = None
    """The id of its document, in a merged ranking."""
    document: int = 0
    """Its document's place in `Ranking.documents`. `start`, `end` and `paragraph` count within that document."""
    keywords: tuple[str, ...] = ()
    """Its heaviest words."""
    ties: tuple[int, ...] = ()
    """The indices of the sentences that the network ties it to most strongly."""
    section: tuple[str, ...] = ()
    """The headings above it, outermost first, each with its number. A heading's own is the last."""
    level: int = 0
    """A heading's level or an item's depth, from 1."""
    marker: str = ""
    """The number of its heading, item or clause, which is no part of `text`."""
    speaker: str | None = None
    relevance: float | None = None
    """Under a question, from 0 to 1."""

    def to_dict(self) -> dict[str, Any]:
        names = ("rank", "index", "text", "start", "end", "paragraph", "score", "topic", "page", "time", "source")
        return {name: value for name in names if (value := getattr(self, name)) is not None}


class Knapsack(Protocol):
    def fill(self, words: int) -> Iterable[int]:
        """The indices of the best sentences that hold at most this many words together."""


@dataclass(frozen=True)
class Ranking:
    """A sequence of ranked sentences. `top`, `percent` and `within` cut a full ranking and return a shorter one."""

    id: str
    language: str
    sentence_count: int
    sentences: Sequence[RankedSentence]
    documents: Sequence[Document] = field(repr=False)
    """One document, or several in a merged ranking."""
    knapsack: Knapsack = field(repr=False, compare=False)
    query: str | None = None
    unranked: Sequence["Sentence"] = field(default=(), repr=False)
    """The code blocks and table rows that are not among the sentences."""

    @property
    def title(self) -> str | None:
        return self.documents[0].title if len(self.documents) == 1 else None

    def __iter__(self) -> Iterator[RankedSentence]:
        return iter(self.sentences)

    def __len__(self) -> int:
        return len(self.sentences)

    def __getitem__(self, place: int) -> RankedSentence:
        return self.sentences[place]

    def __str__(self) -> str:
        return "\n".join(sentence.text for sentence in self)

    def top(self, count: int, *, order: Order = "rank") -> Self:
        """The best `count` sentences."""
        if count < 0:
            raise UsageError(f"cannot keep {count} sentences; give 0 or more")
        return self._keep(sorted(self, key=lambda sentence: sentence.rank)[:count], order)

    def percent(self, percent: float, *, order: Order = "rank") -> Self:
        """The best share of the sentences, rounded up."""
        return self.top(count_for(percent, self.sentence_count), order=order)

    def within(self, words: int, *, order: Order = "rank") -> Self:
        """The best sentences that fit a budget of words, counted between white space."""
        if words < 0:
            raise UsageError(f"cannot keep {words} words; give 0 or more")
        if sum(len(sentence.text.split()) for sentence in self) <= words:
            return self._keep(self, order)
        chosen = set(self.knapsack.fill(words))
        return self._keep((sentence for sentence in self if sentence.index in chosen), order)

    def to_dict(self) -> dict[str, Any]:
        """The record that `--format json` prints."""
        sentences = [sentence.to_dict() for sentence in self]
        return {"id": self.id, "language": self.language, "sentence_count": self.sentence_count, "sentences": sentences}

    def _keep(self, sentences: Iterable[RankedSentence], order: Order) -> Self:
        if order not in ("rank", "document"):
            raise UsageError(f"order is {order!r}; give 'rank' or 'document'")
        return replace(self, sentences=tuple(sorted(sentences, key=lambda s: s.rank if order == "rank" else s.index)))


@dataclass(frozen=True)
class Length:
    """How much of a ranking to keep: one of the three, or everything."""

    sentences: int | None = None
    percent: float | None = None
    words: int | None = None

    def __post_init__(self) -> None:
        if sum(value is not None for value in (self.sentences, self.percent, self.words)) > 1:
            raise UsageError("give only one of --sentences, --percent and --words")

    def cut(self, ranking: Ranking, order: Order = "rank") -> Ranking:
        if self.words is not None:
            return ranking.within(self.words, order=order)
        if self.percent is not None:
            return ranking.percent(self.percent, order=order)
        return ranking.top(len(ranking) if self.sentences is None else self.sentences, order=order)


def count_for(percent: float, total: int) -> int:
    """A share of `total`, rounded up. Exact, since 7% of 100 is 7.000000000000001 in floating point."""
    if not 0 <= percent <= 100:
        raise UsageError(f"percent is {percent}; give 0 to 100")
    return math.ceil(Fraction(str(percent)) * total / 100)
