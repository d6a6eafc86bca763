"""What the page's script knows: where each unit stands, and each question's ranking of the units."""

import hashlib
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from cnatar.types.ranking import RankedSentence, Ranking, count_for
from cnatar.writers.escapes import visible
from cnatar.writers.html.layout import Layout
from cnatar.writers.units import key, place, speaker

View = tuple[Ranking, Ranking | None]
"""A full ranking, and the cut of it that is open at first."""

_FIRST_LAYER_PERCENT, _FIRST_LAYER_LEAST, _FIRST_LAYER_MOST, _FIRST_ANSWERS = 20, 3, 25, 10
_TOPIC_WORDS, _STEM, _LONGEST_WORD = 3, 7, 24


def first_layer(ranking: Ranking) -> Ranking:
    count = max(count_for(_FIRST_LAYER_PERCENT, len(ranking)), _FIRST_LAYER_LEAST)
    return ranking.top(min(count, _FIRST_ANSWERS if ranking.query else _FIRST_LAYER_MOST))


def script_data(layout: Layout, views: Sequence[View]) -> dict[str, Any]:
    sections = {section: n for n, section in enumerate(dict.fromkeys(unit.section for unit in layout.units))}
    rankings = [_view(layout, *view) for view in views]
    return {
        # A place that the browser remembers is good only for the same page.
        "key": hashlib.sha256(repr([(view["order"], view["first"]) for view in rankings]).encode()).hexdigest()[:16],
        "documents": [{"id": visible(d.id), "title": visible(d.title or "")} for d in views[0][0].documents],
        "sections": [[visible(heading) for heading in section] for section in sections],
        "blocks": [
            [unit.kind, unit.document, sections[unit.section], unit.level, visible(unit.marker), visible(speaker(unit))]
            for unit in (block.first for block in layout.blocks)
        ],
        "paragraphs": [unit.paragraph for unit in layout.units],
        "places": [place(unit) for unit in layout.units],
        "views": rankings,
    }


def _view(layout: Layout, ranking: Ranking, shown: Ranking | None) -> dict[str, Any]:
    """Its lists go with `order`, in which the slider brings units in: the first layer's, then the others'."""
    places = {key(unit): number for number, unit in enumerate(layout.units)}
    by_index = {sentence.index: places[key(sentence)] for sentence in ranking}
    first = {sentence.index for sentence in shown or first_layer(ranking)}
    ordered = sorted(ranking, key=lambda sentence: (sentence.index not in first, sentence.rank))
    return {
        "query": visible(ranking.query or ""),
        "unmatched": ranking.matched is False,
        "first": len(first),
        "order": [by_index[sentence.index] for sentence in ordered],
        "indices": [sentence.index for sentence in ordered],
        "ranks": [sentence.rank for sentence in ordered],
        "relevances": [round(sentence.relevance, 2) for sentence in ordered if sentence.relevance is not None],
        "keywords": [[visible(word) for word in _words(sentence)] for sentence in ordered],
        "ties": [[by_index[tie] for tie in sentence.ties if tie in by_index] for sentence in ordered],
        "topics": [None if sentence.kind == "heading" else sentence.topic for sentence in ordered],
        "topicNames": _topic_names([sentence for sentence in ranking if sentence.kind != "heading"]),
    }


def _words(sentence: RankedSentence) -> list[str]:
    return [word for word in sentence.keywords if len(word) > 1 or not word.isascii()]


def _topic_names(sentences: Sequence[RankedSentence]) -> list[tuple[int, str]]:
    """Each topic, best first, with the key words that most set it apart."""
    weights: dict[int, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    spellings: dict[tuple[int, str], list[str]] = defaultdict(list)
    for sentence in sorted(sentences, key=attrgetter("rank")):
        stems = weights[sentence.topic]
        for order, word in enumerate(_words(sentence)):
            if len(word) <= _LONGEST_WORD and any(map(str.isalpha, word)) and "/" not in word:
                stem = word.casefold().removesuffix("s")[:_STEM]  # Enough to keep "fare" and "Fares" from one name.
                stems[stem] += sentence.rank**-0.25 / (order + 2)
                spellings[sentence.topic, stem].append(word)
    spread = Counter(stem for stems in weights.values() for stem in stems)
    names = []
    for topic, stems in weights.items():
        best = sorted(stems, key=lambda stem: -stems[stem] / spread[stem])[:_TOPIC_WORDS]
        names.append((topic, visible(", ".join(statistics.mode(spellings[topic, stem]) for stem in best))))
    return names
