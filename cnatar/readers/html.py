"""A web page's article. trafilatura says where it is, but the words are the page's own, for it drops and moves some."""

import re
from collections import Counter
from copy import deepcopy
from typing import Any

import trafilatura
from selectolax.lexbor import LexborHTMLParser
from trafilatura.settings import DEFAULT_CONFIG

from cnatar.readers import markup
from cnatar.readers.blocks import assemble, is_prose, length
from cnatar.readers.markup import Passage
from cnatar.types.document import MAX_CHARACTERS, Document

_RUN = 4  # Passages are found in the extract by runs of this many words.
_STORY = 150  # Words.
_MOSTLY_LINKS = 0.5


def read(source: str, name: str) -> Document:
    page = markup.parse(source)
    passages = markup.passages(page)
    if sum(len(passage.text.strip()) for passage in passages) > 2 * MAX_CHARACTERS:
        return assemble(name, passages)  # Refuses it before the slow extraction.
    kept = _article(passages, _extract(source))
    title = _title(page)
    if (headline := _headline(passages, kept, title)) is not None:
        kept.add(headline)
        title = passages[headline].text
    sizes = [length(passage.text) * _is_text(passage) for passage in passages]
    left_out = sum(sizes) - sum(sizes[place] for place in kept)
    notes = [f"only the article was read, which leaves out {left_out:,} of the page's {sum(sizes):,} words of prose"]
    return assemble(name, (passages[place] for place in sorted(kept)), title, notes * (left_out > sum(sizes) / 3))


def _extract(source: str) -> list[tuple[str, ...]]:
    """The words of each paragraph that trafilatura takes for the article."""
    # By default it takes a short article for a failure, and falls back on all the text of the page.
    config = deepcopy(DEFAULT_CONFIG)
    config["DEFAULT"]["MIN_EXTRACTED_SIZE"] = "1"
    try:
        article: Any = trafilatura.bare_extraction(source, include_comments=False, config=config)
    except RecursionError:
        return []
    return [_words(line) for line in (article.text or "").splitlines()] if article else []


def _article(passages: list[Passage], extract: list[tuple[str, ...]]) -> set[int]:
    words = tuple(word for line in extract for word in line)
    runs, lines = set(_runs(words)), set(extract)

    def is_extracted(passage: Passage) -> bool:
        own = _runs(text := _words(passage.text))
        return sum(run in runs for run in own) > len(own) / 2 if own else text in lines

    found = {place for place, passage in enumerate(passages) if is_extracted(passage)}
    # A gallery can be longer than the story that it interrupts. It stays only if there is no story without it.
    if sum(length(passages[p].text) for p in found if _is_text(passages[p]) and not passages[p].widget) >= _STORY:
        places = [place for place, passage in enumerate(passages) if not passage.widget]
        if len(places) < len(passages):
            return {places[place] for place in _article([passages[place] for place in places], extract)}
    sizes = Counter[int]()
    for place in found:
        sizes[passages[place].box] += length(passages[place].text) * is_prose(passages[place].text)
    # An article that adverts cut up goes on in containers that are like its first.
    boxes = {box for box, size in sizes.items() if size and size >= sizes.total() / 20}
    core = [
        place
        for place, passage in enumerate(passages)
        if passage.box in boxes and (place in found or (_is_plain(passage) and not passage.aside))
    ]
    if not core:
        return {place for place, passage in enumerate(passages) if _is_plain(passage) and not passage.aside} | found
    # The extract's short lines count next to it, but not their repeats in a far menu.
    kept = {place for place in found if is_prose(passages[place].text)} | set(core)
    for step, place in ((-1, min(kept)), (1, max(kept))):
        while 0 <= (place := place + step) < len(passages) and (place in found or _belongs(passages[place], step)):
            kept.add(place)
    return kept | {
        place
        for place in range(min(kept), max(kept))
        if place in found or (core[0] < place < core[-1] and _fills_gap(passages[place], passages[place + 1]))
    }


def _belongs(passage: Passage, step: int) -> bool:
    """Whether what touches the article's start, or its end, is part of it."""
    kinds = ("code", "row", "heading") if step < 0 else ("code", "row")
    return passage.kind in kinds and not passage.aside and _is_plain(passage)


def _fills_gap(passage: Passage, following: Passage) -> bool:
    if passage.kind in ("code", "row"):
        return _is_plain(passage)
    if passage.kind == "heading":
        return not passage.aside and _is_plain(following)
    return _is_plain(passage) and not passage.aside and (passage.kind == "item" or is_prose(passage.text))


def _is_plain(passage: Passage) -> bool:
    return passage.linked < _MOSTLY_LINKS


def _is_text(passage: Passage) -> bool:
    return passage.kind in ("prose", "item") and _is_plain(passage) and is_prose(passage.text)


def _title(page: LexborHTMLParser) -> str:
    shared, title = page.css_first("meta[property='og:title']"), page.css_first("head title")
    return (shared and shared.attrs.get("content")) or (title.text() if title else "")


def _headline(passages: list[Passage], kept: set[int], title: str) -> int | None:
    """The heading above the article that the page's title repeats, else its only top heading."""
    text = [place for place in sorted(kept) if _is_text(passages[place])]
    start = text[min(2, len(text) - 1)] if text else len(passages)
    above = [place for place in range(start) if passages[place].kind == "heading" and passages[place].level < 3]
    whole = f" {' '.join(_words(title))} "
    named = [place for place in above if f" {' '.join(_words(passages[place].text))} " in whole]
    tops = [place for place in above if passages[place].level == 1 and (place in kept or _is_plain(passages[place]))]
    chapters = any(passages[place].kind == "heading" and passages[place].level == 1 for place in kept if place > start)
    # The title names the site too, but more briefly.
    best = max(reversed(named), key=lambda place: len(passages[place].text.strip()), default=None)
    if best is not None and (not tops or len(passages[best].text.strip()) > len(title) / 3):
        return best
    return tops[-1] if tops and not chapters else None


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+", text.lower()))


def _runs(words: tuple[str, ...]) -> list[tuple[str, ...]]:
    return [words[start : start + _RUN] for start in range(len(words) - _RUN + 1)]
