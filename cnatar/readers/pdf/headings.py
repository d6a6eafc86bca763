"""Which passages are headings, by their type and their numbers, and the level of each."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from cnatar.readers.pdf.breaks import is_item
from cnatar.readers.pdf.lines import is_wordy
from cnatar.readers.pdf.numbering import BULLET, LABEL, heading_number
from cnatar.readers.pdf.passage import Passage

STANDARD = re.compile(
    r"(?i)(abstract|introduction|conclusions?|acknowledge?ments?|references|bibliography|appendix|appendices|index)[.:]?"
)
"""Headings that are known by their words, whatever their type."""
_WORD = re.compile(r"[^\W\d_]{3}|[^\0-\u2e80]")
_STEP = re.compile(r"[\d.]+: ")  # Of an algorithm.
_SENTENCE_END = re.compile(r"[a-z]{2}[.!] [A-Z]|[,;]$")


class Style(NamedTuple):
    """A more prominent one is greater."""

    own_line: bool
    size: float
    bold: bool
    capitals: bool
    upright: bool


def style_of(passage: Passage) -> Style:
    line = max(passage.lines, key=lambda line: (line.size, len(line.text)))
    if LABEL.fullmatch(line.text):
        line = passage.lines[-1]
    capitals = line.text.isupper() and sum(map(str.isalpha, line.text)) > 5
    size = (
        line.words[0].size if capitals and line.size < line.words[0].size < 1.35 * line.size else line.size
    )  # Small capitals.
    return Style(not passage.run_in, round(2 * size) / 2, line.bold, capitals, not line.font.italic)


def mark_headings(passages: list[Passage], size: float) -> list[Passage]:
    """The passages, with "Chapter 1" joined to the words under it. `size` is that of the body text."""
    fonts = Counter(line.font.name for passage in passages if passage.kind == "prose" for line in passage.lines)
    body = max(fonts, key=fonts.__getitem__, default="")
    candidates = {passage for passage in passages if _could_be_heading(passage, size, body)}
    leading: set[Passage] = set()
    for passage, following in reversed(list(pairwise(passages))):
        if passage in candidates and _leads(passage, following, following in leading or following.kind == "heading"):
            leading.add(passage)
    tops = {passage.page: passage for passage in reversed(passages)}
    tried, found = Counter(map(style_of, candidates)), Counter(map(style_of, leading))
    for passage in candidates:
        style, first = style_of(passage), passage.lines[0]
        usual = found[style] >= max(2, 0.6 * tried[style])
        large = first.size > 1.12 * size
        sure = (
            (large and tops[passage.page] is passage)
            or heading_number(passage.text)
            or STANDARD.fullmatch(passage.text)
        )
        if sure or usual or (large and found[style]) or (passage in leading and (first.bold or style.capitals)):
            passage.kind = "heading"
    return _with_labels(passages)


def _could_be_heading(passage: Passage, size: float, body: str) -> bool:
    first, text = passage.lines[0], passage.text
    if passage.kind != "prose" or passage.aside or passage.furniture or len(passage.lines) > 4 or len(text) > 200:
        return False
    if STANDARD.fullmatch(text) and text[0].isupper():
        return True
    number = heading_number(text)
    words = text[number.end :] if number else text
    large, bold = first.size > 1.12 * size, all(line.bold for line in passage.lines)
    if sum(word.font.maths for word in first.words) > 0.4 * len(first.words):
        return False
    if _STEP.match(text) or (
        words[0].islower() and words[0].isascii() and not bold and not first.font.listing and number
    ):
        return False
    if number and (large or bold) and any(map(str.isalpha, words)):
        return large or len(number.parts) > 1 or not (words.endswith(".") and len(words.split()) > 8)
    if BULLET.match(text) or not _WORD.search(words) or " = " in text or first.size < 0.85 * size:
        return False
    if _SENTENCE_END.search(words) or (words.endswith(".") and len(words.split()) > (6 if number else 3)):
        return False
    if large or (bold and len(passage.lines) < 3):
        return True
    if (
        (words[0].islower() and words[0].isascii())
        or first.code
        or len(first.parts) > 1 + bool(number)
        or len(passage.lines) > 1 + bool(number)
    ):
        return False
    if words.isupper() and sum(map(str.isalpha, words)) > max(4, 0.7 * len(words)):
        return True
    distinct = all(word.font.name != body for word in first.words[bool(number) :] if word.text.isalpha())
    dotted = number is not None and len(number.parts) > 1
    if distinct and dotted:
        return True
    return (distinct or dotted) and len(words.split()) < 10 and not passage.lines[-1].ended and not first.font.maths


def _leads(passage: Passage, following: Passage, is_heading: bool) -> bool:
    """Whether what follows could be its section, as it could not after a label in a figure or a signature."""
    last, first = passage.lines[-1], following.lines[0]
    across = last.page == first.page and last.size > 1.12 * first.size  # It may stand over two columns.
    if not (last.above(first) or across) or not 0 < first.y - last.y < 7 * last.size or following.kind == "caption":
        return False
    stands_out = last.bold or last.size > 1.12 * first.size
    if is_heading:
        return style_of(passage) >= style_of(following)
    if is_wordy(following.text, 4):
        return stands_out or not first.text[0].islower()
    flush = abs(first.left - last.left) < 1 and len(following.text.split()) > 2 and not following.furniture
    return following.kind == "code" or (stands_out and (flush or following.kind == "row" or is_item(first)))


def _with_labels(passages: list[Passage]) -> list[Passage]:
    kept: list[Passage] = []
    for passage in passages:
        for count in (2, 1):  # "Chapter", and "One" on a line of its own.
            above = kept[-count:]
            label = (
                passage.kind == "heading" and len(above) == count and LABEL.fullmatch(" ".join(p.text for p in above))
            )
            if label and label["count"] and above[0].page == passage.page and not heading_number(passage.text):
                passage.lines[:0] = [line for other in above for line in other.lines]
                passage.level = passage.level or above[-1].level
                del kept[-count:]
                break
        kept.append(passage)
    return kept
