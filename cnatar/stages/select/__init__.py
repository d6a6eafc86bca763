"""Stage 6: from scores and topics, and from a question if there is one, to the ranking."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any, TypeVar

import numpy as np

from cnatar.stages.cluster import sentence_space, spreads
from cnatar.stages.question.index import Index
from cnatar.stages.question.match import match
from cnatar.stages.select.answers import answer, unbiased
from cnatar.stages.select.coverage import Coverage, cover
from cnatar.stages.select.explain import keywords, ties
from cnatar.stages.select.quotas import Quotas, RoundRobin
from cnatar.types.analysis import Analysis, Sentence
from cnatar.types.arrays import Floats, best_first
from cnatar.types.query import Query
from cnatar.types.ranking import Knapsack, RankedSentence, Ranking

Mark = TypeVar("Mark")
Details = dict[str, Any]


def select(analysis: Analysis) -> Ranking:
    selection = Selection(analysis)
    return selection.answering(analysis.query, Index(analysis)) if analysis.query else selection.general()


class Selection:
    """The rankings of one document, which share what does not depend on a question."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis, self._details = analysis, cache(partial(_details, analysis))
        self._unbiased = cache(partial(unbiased, analysis))

    def general(self) -> Ranking:
        analysis, selector = self._analysis, _selector(self._analysis)
        repeats = np.flatnonzero(analysis.repeats)
        order = [*selector.order().tolist(), *repeats[best_first(analysis.scores[repeats])].tolist()]
        scores = analysis.scores[order]
        if isinstance(selector, Coverage):
            scores = np.append(selector.worth / selector.worth.sum(), np.zeros(len(repeats)))
        ranking = self._ranking(analysis.sentences, order, scores, self._details(), selector)
        return replace(ranking, unranked=analysis.unranked)

    def answering(self, query: Query, index: Index) -> Ranking:
        """Code blocks and rows are ranked too, so the indices count them."""
        found, unit_of = match(self._analysis, index, query), index.sentences.tolist()
        selector, weights = answer(self._analysis, index, found, self._unbiased), found.weights
        details: list[Details] = [{"topic": 0} for _ in index.units]
        for unit, own in zip(unit_of, self._details(), strict=True):
            details[unit] = own | {"ties": tuple(unit_of[other] for other in own["ties"])}
        for unit, relevance in enumerate((found.confidence * weights).tolist()):
            details[unit]["relevance"] = _rounded(relevance)
        # A companion is worth as much as the place that it takes.
        scores = np.sort(weights / weights.sum())[::-1]
        ranking = self._ranking(index.units, selector.order().tolist(), scores, details, selector)
        return replace(ranking, query=query.text, matched=found.confidence >= 0.5)

    def _ranking(
        self, units: Sequence[Sentence], order: list[int], scores: Floats, details: list[Details], knapsack: Knapsack
    ) -> Ranking:
        analysis, ranked = self._analysis, []
        for rank, (index, score) in enumerate(zip(order, scores.tolist(), strict=True), start=1):
            unit = units[index]
            document = analysis.documents[unit.document]
            ranked.append(
                RankedSentence(
                    rank=rank,
                    index=index,
                    text=unit.text,
                    start=unit.start,
                    end=unit.end,
                    paragraph=unit.paragraph,
                    score=_rounded(score),
                    kind=unit.kind,
                    page=_mark_at(document.pages, unit.start),
                    time=_mark_at(document.times, unit.start),
                    source=document.id if analysis.merged else None,
                    document=unit.document,
                    section=unit.section,
                    level=unit.level,
                    marker=unit.marker,
                    speaker=unit.speaker,
                    **details[index],
                )
            )
        return Ranking(analysis.id, analysis.language, len(ranked), tuple(ranked), tuple(analysis.documents), knapsack)


def _details(analysis: Analysis) -> list[Details]:
    nothing = [()] * len(analysis.sentences)
    heaviest, tied = (keywords(analysis), ties(analysis)) if analysis.settings.explain else (nothing, nothing)
    rows = zip(analysis.topics.tolist(), heaviest, tied, strict=True)
    return [{"topic": topic, "keywords": words, "ties": others} for topic, words, others in rows]


def _selector(analysis: Analysis) -> Coverage | Quotas:
    if analysis.settings.selection == "coverage" and analysis.priors:
        return cover(analysis, analysis.priors)
    selection, distinct = analysis.settings.selection, np.flatnonzero(~analysis.repeats)
    topic = analysis.topics[distinct]
    shares: Floats = np.bincount(topic).astype(np.float64)
    if selection == "spread":
        shares = spreads(sentence_space(analysis)[distinct], topic)
    elif selection != "size":
        shares = np.full(len(shares), float(selection == "round-robin"))
    kind = RoundRobin if selection == "round-robin" else Quotas
    return kind(distinct, analysis.scores[distinct], topic, shares)


def _rounded(value: float) -> float:
    return float(f"{value:.6g}")


def _mark_at(marks: Sequence[tuple[int, Mark]], offset: int) -> Mark | None:
    return marks[max(0, bisect_right(marks, offset, key=lambda mark: mark[0]) - 1)][1] if marks else None
