"""Stage 6: from scores and topics to the ranking."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from cnatar.stages.cluster import sentence_space, spreads
from cnatar.stages.select.coverage import Coverage, cover
from cnatar.stages.select.explain import keywords, ties
from cnatar.stages.select.quotas import Quotas, RoundRobin
from cnatar.types.analysis import Analysis
from cnatar.types.arrays import Floats, best_first
from cnatar.types.ranking import RankedSentence, Ranking

Mark = TypeVar("Mark")


def select(analysis: Analysis) -> Ranking:
    selector = _selector(analysis)
    repeats = np.flatnonzero(analysis.repeats)
    order = [*selector.order().tolist(), *repeats[best_first(analysis.scores[repeats])].tolist()]
    nothing = [()] * len(order)
    heaviest, tied = (keywords(analysis), ties(analysis)) if analysis.settings.explain else (nothing, nothing)
    ranked = []
    for rank, index in enumerate(order, start=1):
        sentence = analysis.sentences[index]
        document = analysis.documents[sentence.document]
        ranked.append(
            RankedSentence(
                rank=rank,
                index=index,
                text=sentence.text,
                start=sentence.start,
                end=sentence.end,
                paragraph=sentence.paragraph,
                score=float(f"{analysis.scores[index]:.6g}"),
                topic=int(analysis.topics[index]),
                kind=sentence.kind,
                page=_mark_at(document.pages, sentence.start),
                time=_mark_at(document.times, sentence.start),
                source=document.id if analysis.merged else None,
                document=sentence.document,
                keywords=heaviest[index],
                ties=tied[index],
                section=sentence.section,
                level=sentence.level,
                marker=sentence.marker,
                speaker=sentence.speaker,
            )
        )
    documents, query = tuple(analysis.documents), analysis.query.text if analysis.query else None
    return Ranking(
        analysis.id, analysis.language, len(ranked), tuple(ranked), documents, selector, query, analysis.unranked
    )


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


def _mark_at(marks: Sequence[tuple[int, Mark]], offset: int) -> Mark | None:
    return marks[max(0, bisect_right(marks, offset, key=lambda mark: mark[0]) - 1)][1] if marks else None
