"""The result: a document's sentences, best first, and the ways to cut them to a length."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, Protocol, Self, get_args

from cnatar.errors import UsageError
from cnatar.types.document import Document, Kind
from cnatar.types.words import count_words

if TYPE_CHECKING:
    from cnatar.types.analysis import Sentence
    from cnatar.types.arrays import Ints

Order = Literal["rank", "document"]
Per = Literal["section", "speaker"]
Count = Callable[[str], int]
Printer = Callable[["Ranking"], str]

_RECORDED = ("rank", "index", "text", "start", "end", "paragraph", "score", "topic", "page", "time", "source")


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

    def line(self, after: "RankedSentence | None" = None) -> str:
        """Its text, behind its speaker and its number. A number that the line before has given is not repeated."""
        continues = after is not None and (after.document, after.paragraph) == (self.document, self.paragraph)
        name = f"{self.speaker}:" if self.speaker and not self.text.startswith(f"{self.speaker}:") else ""
        return " ".join(filter(None, [name, "" if continues else self.marker, self.text]))

    def to_dict(self) -> dict[str, Any]:
        record = {name: getattr(self, name) for name in (*_RECORDED, "kind", "speaker", "relevance")}
        record |= {"section": list(self.section), "marker": self.marker or None}
        return {name: value for name, value in record.items() if value is not None}


class Knapsack(Protocol):
    def fill(self, budget: int, costs: "Ints") -> Iterable[int]:
        """The indices of the best sentences that cost at most this much together. `costs` goes by index."""


@dataclass(frozen=True)
class Ranking:
    """A sequence of ranked sentences. `top`, `percent` and `within` cut a full ranking and return a shorter one.

    With `per`, each of them applies its length to every top-level section, or to every speaker.
    """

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
    matched: bool | None = None
    """Whether anything in the document matches the question. None without one."""
    token_counter: Callable[[str | None], Count] | None = field(default=None, repr=False, compare=False)
    """Loads a tokenizer by name, as the ranker's runtime allows."""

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
        return "\n".join(self.lines())

    def lines(self) -> list[str]:
        """What is printed for each sentence. Only a code block's has line breaks."""
        return [sentence.line(after) for sentence, after in zip(self, [None, *self], strict=False)]

    def top(self, count: int, *, order: Order = "rank", per: Per | None = None) -> Self:
        """The best `count` sentences."""
        if count < 0:
            raise UsageError(f"cannot keep {count} sentences; give 0 or more")
        return self._keep((sentence for group in self._groups(per) for sentence in group[:count]), order)

    def percent(self, percent: float, *, order: Order = "rank", per: Per | None = None) -> Self:
        """The best share of the sentences, rounded up."""
        if per is None:
            return self.top(count_for(percent, self.sentence_count), order=order)
        return self._keep((s for group in self._groups(per) for s in group[: count_for(percent, len(group))]), order)

    def within(
        self,
        words: int | None = None,
        *,
        tokens: int | None = None,
        tokenizer: str | None = None,
        count: Count | None = None,
        order: Order = "rank",
        per: Per | None = None,
        printed: Printer = str,
    ) -> Self:
        """The best sentences that fit a budget of words or of tokens.

        Words are those of the sentences and their numbers. Tokens are those of the whole text that `printed` makes
        of the result, by `tokenizer` (a hub name or a tokenizer.json) or by your own `count`.
        """
        Length(words=words, tokens=tokens, tokenizer=tokenizer, count=count)
        if (budget := tokens if words is None else words) is None or budget < 0:
            raise UsageError(f"the budget is {budget}; give 0 or more words or tokens")
        kept: list[RankedSentence] = []
        for group in self._groups(per):
            if tokens is None:
                kept += self._fill(group, [count_words(f"{s.marker} {s.text}") for s in group], budget)
            else:
                kept += self._fill_tokens(group, budget, count or self._counter(tokenizer), order, printed)
        return self._keep(kept, order)

    def to_dict(self) -> dict[str, Any]:
        """The record that `--format json` prints."""
        names = ("id", "title", "language", "query", "matched", "sentence_count")
        record = {name: value for name in names if (value := getattr(self, name)) is not None}
        return record | {"sentences": [sentence.to_dict() for sentence in self]}

    def _groups(self, per: Per | None) -> Iterable[list[RankedSentence]]:
        """The sentences that share a length, each group best first."""
        if per not in (None, *get_args(Per)):
            raise UsageError(f"per is {per!r}; give 'section' or 'speaker'")
        groups: dict[Hashable, list[RankedSentence]] = {}
        # A lone heading over all the chapters, such as a book's name, does not make them one section.
        top = 2 if per == "section" and len({s.section[0] for s in self if s.section}) == 1 else 1
        for s in sorted(self, key=lambda sentence: sentence.rank):
            groups.setdefault(per and (s.speaker if per == "speaker" else (s.document, s.section[:top])), []).append(s)
        return groups.values()

    def _fill(self, group: list[RankedSentence], costs: list[int], budget: int) -> list[RankedSentence]:
        import numpy as np

        if sum(costs) <= budget:
            return group
        offered = np.full(self.sentence_count, budget + 1)
        offered[[sentence.index for sentence in group]] = costs
        chosen = set(self.knapsack.fill(budget, offered))
        return [sentence for sentence in group if sentence.index in chosen]

    def _fill_tokens(
        self, group: list[RankedSentence], tokens: int, count: Count, order: Order, printed: Printer
    ) -> list[RankedSentence]:
        """Tokens do not quite add up over lines, and a format has some of its own, so the whole is counted too."""
        nothing = count("")
        costs = [max(count(sentence.line() + "\n") - nothing, 1) for sentence in group]
        budget = tokens - nothing + 1  # The last line may go without its line break.
        while budget > 0:
            kept = self._fill(group, costs, budget)
            if (used := count(printed(self._keep(kept, order)))) <= tokens:
                return kept
            budget = min(budget - 1, min(budget, sum(costs)) * tokens // used)
        return []

    def _counter(self, tokenizer: str | None) -> Count:
        if self.token_counter is None:
            raise UsageError("this ranking was not made by a Ranker, and cannot load a tokenizer; give count=")
        return self.token_counter(tokenizer)

    def _keep(self, sentences: Iterable[RankedSentence], order: Order) -> Self:
        if order not in ("rank", "document"):
            raise UsageError(f"order is {order!r}; give 'rank' or 'document'")
        return replace(self, sentences=tuple(sorted(sentences, key=lambda s: s.rank if order == "rank" else s.index)))


@dataclass(frozen=True)
class Length:
    """How much of a ranking to keep: one of the first four, or everything."""

    sentences: int | None = None
    percent: float | None = None
    words: int | None = None
    tokens: int | None = None
    tokenizer: str | None = None
    count: Count | None = None
    per: Per | None = None

    def __post_init__(self) -> None:
        given = sum(value is not None for value in (self.sentences, self.percent, self.words, self.tokens))
        if given > 1:
            raise UsageError("give only one of --sentences, --percent, --words and --tokens")
        if self.tokens is None and (self.tokenizer or self.count):
            raise UsageError("a tokenizer counts a budget of tokens; give --tokens too")
        if self.per and not given:
            raise UsageError(f"--per {self.per} needs a length to apply, such as -n 2")

    def cut(self, ranking: Ranking, order: Order = "rank", printed: Printer = str) -> Ranking:
        if self.words is not None or self.tokens is not None:
            counting: dict[str, Any] = {"tokens": self.tokens, "tokenizer": self.tokenizer, "count": self.count}
            return ranking.within(self.words, order=order, per=self.per, printed=printed, **counting)
        if self.percent is not None:
            return ranking.percent(self.percent, order=order, per=self.per)
        return ranking.top(len(ranking) if self.sentences is None else self.sentences, order=order, per=self.per)


def count_for(percent: float, total: int) -> int:
    """A share of `total`, rounded up. Exact, since 7% of 100 is 7.000000000000001 in floating point."""
    if not 0 <= percent <= 100:
        raise UsageError(f"percent is {percent}; give 0 to 100")
    return math.ceil(Fraction(str(percent)) * total / 100)
