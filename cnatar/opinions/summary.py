"""An item's summary, and the record that is written for it."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Literal

from cnatar.opinions.reading import Item
from cnatar.opinions.text import Passage

Sentiment = Literal["positive", "negative", "neutral"]


@dataclass(frozen=True)
class Sentence:
    text: str
    topic: int
    """Numbered depth first, from 0."""
    label: str
    """Its place in the outline, such as 1.2.4."""
    quoted: bool
    evidence: tuple[Passage, ...]
    """A counted point has a sentence from each review that makes it, the quoted one first."""
    sentiment: Sentiment | None = None
    """None if the method does not count."""
    stars: float | None = None
    """The mean rating of the reviews that make it."""

    @property
    def level(self) -> int:
        return self.label.count(".")

    @property
    def support(self) -> int | None:
        """How many reviews make the point."""
        return len(self.evidence) if self.sentiment else None

    def to_dict(self) -> dict[str, Any]:
        evidence = [{"review": passage.review, "text": passage.source} for passage in self.evidence]
        counts = {"support": self.support, "sentiment": self.sentiment, "stars": self.stars}
        known = {name: value for name, value in counts.items() if value is not None}
        return {"text": self.text, "topic": self.topic, "quoted": self.quoted, **known, "evidence": evidence}


@dataclass(frozen=True)
class Summary:
    item: Item
    sentences: tuple[Sentence, ...]
    """From general to specific: a sentence comes before those under it."""
    query: str | None = None

    @property
    def id(self) -> str:
        return self.item.id

    @property
    def review_count(self) -> int:
        return self.item.count

    @property
    def stars(self) -> float | None:
        return mean_stars(self.item, range(len(self.item.reviews)))

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    def to_dict(self) -> dict[str, Any]:
        asked = {"query": self.query} if self.query else {}
        sentences = [sentence.to_dict() for sentence in self.sentences]
        return {"id": self.id, **asked, "summary": self.text, "review_count": self.review_count, "sentences": sentences}


def mean_stars(item: Item, reviews: Iterable[int]) -> float | None:
    ratings = [item.ratings[review] for review in reviews if review in item.ratings]
    return round(fmean(ratings), 2) if ratings else None
