"""The headings that a PDF's bookmarks name, found among its lines."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import pypdfium2 as pdfium

from cnatar.readers.pdf.breaks import CAPTION
from cnatar.readers.pdf.lines import Line
from cnatar.readers.pdf.numbering import LABEL, heading_number
from cnatar.readers.pdf.passage import Passage, letters

_LINES = 3  # The most that a heading has.


@dataclass(frozen=True)
class Bookmark:
    title: str
    level: int
    page: int


def read_bookmarks(file: pdfium.PdfDocument) -> list[Bookmark]:
    """Levels count from 1. One that holds all the others, or that is the title, is no level."""
    found, declared = [], declared_title(file)
    for entry in file.get_toc():
        place = destination.get_index() if (destination := entry.get_dest()) else None
        try:
            title = " ".join(entry.get_title().split())
        except UnicodeDecodeError:
            continue
        found.append(Bookmark(title, entry.level + 1, 0 if place is None else place + 1))
    tops = [place for place, bookmark in enumerate(found) if bookmark.level == 1]
    for start, end in pairwise([*tops, len(found)]):
        if end - start > 2 and (len(tops) == 1 or letters(found[start].title) == letters(declared)):
            inner = [replace(bookmark, level=bookmark.level - 1) for bookmark in found[start + 1 : end]]
            return found[:start] + inner + found[end:]
    return found


def declared_title(file: pdfium.PdfDocument) -> str:
    """The title in the file's properties."""
    try:
        return " ".join(file.get_metadata_value("Title").split())
    except UnicodeDecodeError:
        return ""


def bookmarked(lines: list[Line], bookmarks: list[Bookmark]) -> dict[Line, Passage]:
    """Each heading that is found, by its first line. It may be on the page after the one that the bookmark opens."""
    pages: dict[int, list[Line]] = defaultdict(list)
    for line in lines:
        pages[line.page].append(line)
    longest: dict[int, int] = defaultdict(int)
    for bookmark in bookmarks:
        for page in (bookmark.page, bookmark.page + 1):
            longest[page] = max(longest[page], len(bookmark.title))
    spans: dict[int, dict[str, list[list[Line]]]] = {}
    headings: dict[Line, Passage] = {}
    taken: set[Line] = set()
    for bookmark in bookmarks:
        matches: list[list[Line]] = []
        for page in (bookmark.page, bookmark.page + 1):
            if page not in spans:
                spans[page] = _spans(pages[page], longest[page])
            for key in wordings(bookmark.title):
                matches += [span for span in spans[page].get(key, ()) if taken.isdisjoint(span)]
        if matches and not CAPTION.match(bookmark.title):
            best = max(matches, key=lambda span: (span[-1].size, span[-1].bold, -span[0].page))
            taken.update(best)
            headings[best[0]] = Passage(list(best), "heading", bookmark.level)
    return headings


def wordings(text: str) -> set[str]:
    """With and without its number, which either the page or the bookmark may lack."""
    number = heading_number(text) or heading_number(re.sub(r"^([\d.]+)(?=[A-Z])", r"\1 ", text))
    return {letters(text), letters(text[len(number.marker) :] if number else text)} - {""}


def _spans(page: list[Line], longest: int) -> dict[str, list[list[Line]]]:
    spans = defaultdict(list)
    for span in _runs(page):
        if len(text := " ".join(line.text for line in span)) < longest + 25:  # The page may add a number.
            for key in wordings(text):
                spans[key].append(span)
    return spans


def _runs(page: list[Line]) -> Iterator[list[Line]]:
    for start, first in enumerate(page):
        if LABEL.fullmatch(first.text) and start + 1 < len(page) and page[start + 1].size > first.size:
            continue  # It is joined to the heading later.
        for end in range(start + 1, min(start + _LINES, len(page)) + 1):
            if abs(page[end - 1].size - first.size) > 1:
                break
            yield page[start:end]
