"""One document under evaluation. Whatever several systems need of it is computed once, when first asked for."""

from bisect import bisect_right
from collections.abc import Callable, Hashable
from functools import cached_property
from statistics import fmean

from cnatar.errors import DocumentError
from cnatar.evaluation.cache import Cache
from cnatar.evaluation.examples import Example, Prediction, Question, Spans, best_first, count_at, cut
from cnatar.evaluation.measures import Characters, References, relative_utility
from cnatar.opinions.text import passages
from cnatar.pipeline import Prepared, Ranker
from cnatar.settings import Settings
from cnatar.stages.parse.sentences import split
from cnatar.types.analysis import Analysis, Sentence
from cnatar.types.ranking import Length, Ranking
from cnatar.types.words import count_words

Summarizer = Callable[[Length], Prediction | None]
"""One system's summaries of one document. None where it has nothing to be scored on, as a judge who did not judge."""


class Case:
    def __init__(self, example: Example, parser: Ranker, cache: Cache) -> None:
        self.example = example
        self.question: Question | None = None
        """The one being asked, of those that the example has."""
        self._parser, self._cache = parser, cache
        self._embedded: dict[str, Analysis] = {}
        self._prepared: dict[Settings, Prepared] = {}
        self._references: dict[Hashable, References] = {}

    @cached_property
    def parsed(self) -> Analysis:
        return self._cache.parsed(self._parser, self.example.document)

    @cached_property
    def language(self) -> str:
        return "en" if self.example.reviews else self._parser.language_of(self.example.document)

    @cached_property
    def spans(self) -> Spans:
        """The units that every system chooses from. A question can choose code blocks and table rows too."""
        if self.example.document.sentences is not None:
            return self.example.document.sentences
        return tuple((unit.start, unit.end) for unit in self._units)

    @cached_property
    def sentences(self) -> list[str]:
        """The units' texts."""
        document = self.example.document
        if self.example.reviews:
            sentences = [passage.text for passage in passages(self.example.reviews)]
        elif document.sentences is None:
            sentences = [unit.text for unit in self._units]
        else:
            sentences = [" ".join(document.text[start:end].split()) for start, end in document.sentences]
        if not any(map(str.isalnum, "".join(sentences))):
            raise DocumentError("empty", "it has no words")
        return sentences

    @cached_property
    def _units(self) -> list[Sentence]:
        unranked = self.parsed.unranked if self.example.questions else ()
        return sorted([*self.parsed.sentences, *unranked], key=lambda unit: unit.start)

    @cached_property
    def _characters(self) -> Characters:
        return Characters(self.example.document.text)

    def ranking(self, ranker: Ranker) -> Ranking:
        if ranker.settings not in self._prepared:
            self._prepared[ranker.settings] = Prepared(ranker.but(explain=False), self.embedded(ranker))
        return self._prepared[ranker.settings].rank(query=self.question.query if self.question else None)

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

        def summarize(length: Length) -> Prediction:
            kept = sorted(length.cut(ranking), key=lambda sentence: sentence.index)
            # A preset without a parser may cut unpunctuated speech elsewhere, so its indices are not the units'.
            units = {max(bisect_right(self.spans, one.start, key=lambda span: span[0]) - 1, 0) for one in kept}
            return Prediction("\n".join(sentence.text for sentence in kept), sorted(units))

        return summarize

    def judges(self, without: int | None = None) -> list[tuple[float, ...]]:
        return [row for judge, row in enumerate(self.example.judges) if judge != without]

    def utilities(self, without: int | None = None) -> list[float]:
        return [sum(column) for column in zip(*self.judges(without), strict=True)]

    def references(self, length: Length, without: int | None = None) -> References:
        """The written summaries, or else the marked text, or else the judges' extracts of this length."""
        marks = [self.question.evidence] if self.question else self.example.marks
        texts = (self.question or self.example).references or [
            "\n".join(self.example.document.text[start:end] for start, end in spans) for spans in marks
        ]
        if (key := self.question if texts else (length, without)) not in self._references:
            extracts = (self.in_order(best_first(row))(length).text for row in self.judges(without))
            self._references[key] = References([*map(by_line, texts)] or list(extracts), self.language)
        return self._references[key]

    def score(self, summary: Prediction, length: Length) -> dict[str, float]:
        """NaN for a measure that is not defined here. Reviews get the measures of their own paper."""
        example, question, text, scores = self.example, self.question, summary.text, {}
        if summary.chosen is not None and (question.evidence if question else example.marks):
            kept = [self.spans[index] for index in summary.chosen]
            if question:
                scores["evidence"] = self._characters.recall(kept, question.evidence)
            else:
                scores["marks"] = fmean(self._characters.f1(kept, marked) for marked in example.marks)
        if not question or question.references:
            references = self.references(length, summary.judge)
            scores |= references.rouges(text, whole=bool(example.reviews))
            if not example.reviews:
                scores["bleu1"], scores["bleu2"] = references.bleu(text)
        if example.judges and summary.chosen is not None:
            count = count_at(length, len(self.sentences)) or max(len(summary.chosen), 1)
            scores["utility"] = relative_utility(summary.chosen, self.utilities(summary.judge), count)
        return scores | {"words": count_words(text), "generated": summary.generated}


def by_line(text: str) -> str:
    """A sentence a line, as summary-level ROUGE-L needs it."""
    return "\n".join(sentence for line in text.splitlines() for sentence in split(line))
