"""A document with what it is scored against, and the summaries that are scored."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from cnatar.types import arrays
from cnatar.types.document import Document
from cnatar.types.ranking import Length, count_for
from cnatar.types.words import count_words

PERCENTAGES = (5, 10, 20, 30, 40, 50, 60, 70, 80, 90)
"""SummBank's."""
BUDGETS = (50, 100, 200, 400, 800)
"""Of words, for a set of questions."""

Spans = tuple[tuple[int, int], ...]


@dataclass(frozen=True, eq=False)
class Question:
    query: str
    evidence: Spans = ()
    references: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Example:
    document: Document
    references: tuple[str, ...] = ()
    """Where there are none, the marked text or the judges' extracts are the references."""
    judges: tuple[tuple[float, ...], ...] = ()
    """A row for each judge, with a utility for each of `document.sentences`."""
    reviews: tuple[str, ...] = ()
    """A product's reviews, which stand in for the document's text."""
    marks: tuple[Spans, ...] = ()
    """What each person marked in the document's text."""
    questions: tuple[Question, ...] = ()

    @property
    def id(self) -> str:
        return self.document.id

    @property
    def kind(self) -> str:
        return "reviews" if self.reviews else "questions" if self.questions else "summaries"


@dataclass(frozen=True)
class Prediction:
    """What a system makes of a document at one length."""

    text: str
    """A sentence a line."""
    chosen: Sequence[int] | None = None
    """The indices of its sentences, if it is an extract."""
    judge: int | None = None
    """The judge who made it, and against whom it is therefore not scored."""
    generated: float = math.nan
    """The percentage of its sentences that quote no review."""

    @classmethod
    def of(cls, sentences: Sequence[str], chosen: Iterable[int], judge: int | None = None) -> "Prediction":
        chosen = sorted(chosen)
        return cls("\n".join(sentences[index] for index in chosen), chosen, judge)


def label(length: Length) -> str:
    if length == Length():
        return "own length"
    if length.percent is not None:
        return f"{length.percent:g}%"
    count, unit = (length.sentences, "sentence") if length.words is None else (length.words, "word")
    return f"{count} {unit}{'' if count == 1 else 's'}"


def count_at(length: Length, total: int) -> int | None:
    """How many of `total` sentences this length keeps. None for a budget of words."""
    if length.percent is not None:
        return count_for(length.percent, total)
    return None if length.sentences is None else min(length.sentences, total)


def cut(order: Sequence[int], sentences: Sequence[str], length: Length) -> list[int]:
    """The start of `order`. Under a budget of words, each sentence in turn that still fits."""
    if length.words is None:
        return list(order[: count_at(length, len(sentences))])
    chosen, left = [], length.words
    for index in order:
        if (words := count_words(sentences[index])) <= left:
            chosen.append(index)
            left -= words
    return chosen


def best_first(scores: Iterable[float]) -> list[int]:
    return arrays.best_first(np.fromiter(scores, np.float64)).tolist()
