"""One document under evaluation. Whatever several systems need of it is computed once, when first asked for."""

import math
from collections.abc import Callable
from functools import cached_property

from cnatar.errors import DocumentError
from cnatar.evaluation.cache import Cache
from cnatar.evaluation.examples import Example, Prediction, best_first, count_at, cut
from cnatar.evaluation.measures import References, relative_utility
from cnatar.opinions.text import passages
from cnatar.pipeline import Ranker
from cnatar.stages.parse.sentences import split
from cnatar.types.analysis import Analysis
from cnatar.types.ranking import Length, Ranking

Summarizer = Callable[[Length], Prediction | None]
"""One system's summaries of one document. None where it has nothing to be scored on, as a judge who did not judge."""


class Case:
    def __init__(self, example: Example, parser: Ranker, cache: Cache) -> None:
        self.example = example
        self._parser, self._cache = parser, cache
        self._embedded: dict[str, Analysis] = {}
        self._references: dict[tuple[Length, int | None] | None, References] = {}

    @cached_property
    def parsed(self) -> Analysis:
        return self._cache.parsed(self._parser, self.example.document)

    @cached_property
    def sentences(self) -> list[str]:
        """The units that every system chooses from."""
        document = self.example.document
        if self.example.reviews:
            sentences = [passage.text for passage in passages(self.example.reviews)]
        elif document.sentences is None:
            sentences = [sentence.text for sentence in self.parsed.sentences]
        else:
            sentences = [" ".join(document.text[start:end].split()) for start, end in document.sentences]
        if not any(map(str.isalnum, "".join(sentences))):
            raise DocumentError("empty", "it has no words")
        return sentences

    def embedded(self, ranker: Ranker) -> Analysis:
        if ranker.settings.similarity != "pairwise":  # The other similarities read the same vectors.
            ranker = ranker.but(similarity="sentence")
        if (key := ranker.fingerprint("embed")) not in self._embedded:
            self._embedded[key] = self._cache.embedded(ranker, self.example.document)
        return self._embedded[key]

    def in_order(self, order: list[int], judge: int | None = None) -> Callable[[Length], Prediction]:
        """The summaries of a system that ranks the sentences in this order."""
        return lambda length: Prediction.of(self.sentences, cut(order, self.sentences, length), judge)

    def of_ranking(self, ranking: Ranking) -> Summarizer:
        """The summaries that `cnatar summarize` would print."""
        return lambda length: Prediction.of(self.sentences, (sentence.index for sentence in length.cut(ranking)))

    def judges(self, without: int | None = None) -> list[tuple[float, ...]]:
        return [row for judge, row in enumerate(self.example.judges) if judge != without]

    def utilities(self, without: int | None = None) -> list[float]:
        return [sum(column) for column in zip(*self.judges(without), strict=True)]

    def references(self, length: Length, without: int | None = None) -> References:
        """The written summaries, or else the judges' extracts of this length."""
        key = None if self.example.references else (length, without)
        if key not in self._references:
            extracts = (self.in_order(best_first(row))(length).text for row in self.judges(without))
            self._references[key] = References([by_line(text) for text in self.example.references] or list(extracts))
        return self._references[key]

    def score(self, summary: Prediction, length: Length) -> dict[str, float]:
        """NaN for a measure that is not defined here. Reviews get the measures of their own paper."""
        references, text = self.references(length, summary.judge), summary.text
        scores = references.rouges(text, whole=bool(self.example.reviews))
        if not self.example.reviews:
            scores["bleu1"], scores["bleu2"] = references.bleu(text)
        scores["utility"] = math.nan
        if self.example.judges and summary.chosen is not None:
            count = count_at(length, len(self.sentences)) or max(len(summary.chosen), 1)
            scores["utility"] = relative_utility(summary.chosen, self.utilities(summary.judge), count)
        return scores | {"words": len(text.split()), "generated": summary.generated}


def by_line(text: str) -> str:
    """A sentence a line, as summary-level ROUGE-L needs it."""
    return "\n".join(sentence for line in text.splitlines() for sentence in split(line))
