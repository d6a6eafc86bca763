"""Running heads and page numbers: what recurs at the top or bottom of the pages."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from cnatar.readers.pdf.lines import Line, join, rows
from cnatar.readers.pdf.numbering import LABEL

_DEPTH = 3  # Rows from either edge.
_MARGIN = 0.2  # Of the page's height.
_FOLIO = re.compile(r"(?i)[-–—\[( ]*(page )?(\d{1,4}|(?=[ivx])x{0,3}(ix|iv|v?i{0,3}))( ?(of|/) ?\d+)?[-–—\]) ]*")


@dataclass
class _Edge:
    """A row near the top or bottom of a page."""

    parts: list[Line]
    line: Line
    apart: bool
    """Whether white space parts it from the row further in."""


def without_running_heads(pages: list[list[Line]], size: float) -> list[list[Line]]:
    sides = [list(_edges(side)) for page in map(rows, pages) for side in (page, page[::-1])]
    edges = [edge for side in sides for edge in side]
    seen: dict[Hashable, set[int]] = defaultdict(set)
    for edge in edges:
        for key in _keys(edge.line, size):
            seen[key].add(edge.line.page)

    everything = Counter(round(edge.line.y) for edge in edges)
    apart = Counter(round(edge.line.y) for edge in edges if edge.apart)

    def recurs(edge: _Edge) -> bool:
        count = max((len(seen[key]) for key in _keys(edge.line, size)), default=0)
        # Where other pages have running text, two equal lines are chance.
        in_margin = edge.apart and apart[round(edge.line.y)] >= 0.7 * everything[round(edge.line.y)]
        large = edge.line.size > 1.25 * size  # Two slides, or two chapters, may have the same heading.
        return count >= (2 if in_margin and not large else max(2, 0.6 * len(pages)))

    # A head that names the section may appear only once, but at the height where the others recur.
    recurring = Counter(round(edge.line.y) for edge in edges if edge.apart and recurs(edge))
    dropped: set[int] = set()
    for side in sides:
        for depth, edge in enumerate(side):
            y = round(edge.line.y)
            if (label := LABEL.fullmatch(edge.line.text)) and not label["count"]:
                break  # "Chapter", over its number.
            in_band = edge.apart and edge.line.size < 1.1 * size and recurring[y] >= max(2, 0.6 * everything[y])
            if not (recurs(edge) or in_band or (edge.apart and depth < 2 and _FOLIO.fullmatch(edge.line.text))):
                break
            dropped.update(map(id, edge.parts))
    kept = [[line for line in page if id(line) not in dropped] for page in pages]
    # Pages that only repeat a line or two have no body for it to be the head of.
    return kept if any(kept) or not any(line.text.endswith(".") for page in pages for line in page) else pages


def _edges(page: list[list[Line]]) -> Iterator[_Edge]:
    lines = list(map(join, page[: _DEPTH + 1]))
    steps = sorted(abs(above[0].y - below[0].y) for above, below in pairwise(page))
    leading = steps[len(steps) // 3] if len(steps) > 5 else 0  # Double spacing sets no line apart.
    for place, (parts, line) in enumerate(zip(page[:_DEPTH], lines, strict=False)):
        gap = abs(lines[place + 1].y - line.y) if place + 1 < len(lines) else math.inf
        yield _Edge(parts, line, gap > max(1.7 * line.size, 1.15 * leading))


def _keys(line: Line, size: float) -> Iterator[Hashable]:
    """What another page's head would share with this one: its words, or a number that rises with the page."""
    if _MARGIN < line.y / line.words[0].frame.height < 1 - _MARGIN:
        return
    y, text = round(line.y / 4), line.text
    yield y, text
    if line.size < 1.1 * size:  # "Chapter 2" in large type on page 2 is a heading.
        for number in re.finditer(r"\b\d{1,4}\b", text):
            offset = int(number[0]) - line.page
            yield y, offset, text[: number.start()], text[number.end() :]
            # Sections 1 and 2 may well open pages 1 and 2, but their numbers stand close to their words.
            outer = line.words[:2] if number.start() == 0 else line.words[-2:] if number.end() == len(text) else []
            if outer and (len(outer) == 1 or outer[1].left - outer[0].right > (0.7 if number.start() else 1.5) * size):
                yield y, offset
