"""The pages of plain text, and the heads and feet that run through them."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from cnatar.stages.parse.numbering import read_number
from cnatar.types.document import Document

MARGIN = 3  # The lines at each edge of a page that may be its head or foot.

# Where form feeds were lost, a line that ends in a page's number still marks its foot.
_FOOT = re.compile(r"(?:\[Page \d+\]|Page \d+ of \d+)[ \t]*+(?=[\r\n]|\Z)")
_LINE = re.compile(r"\S[^\r\n\f]*")
_DIGITS = re.compile(r"\d+")


def without_running_lines(document: Document) -> Document:
    """Running heads and feet become spaces, so that a sentence can span a break and every offset still holds."""
    text = document.text
    if "\f" in text:
        breaks = [feed.end() for feed in re.finditer("\f", text)]
    elif "Page " not in text or not (breaks := [foot.end() for foot in _FOOT.finditer(text)]):
        return document
    pages = [list(_LINE.finditer(text, start, end)) for start, end in pairwise([0, *breaks, len(text)])]
    starts = tuple((lines[0].start(), number) for number, lines in enumerate(pages, 1) if lines)
    pages = [lines for lines in pages if lines]
    # The first page's head may be the title, which the later ones only repeat.
    title = pages[0][0] if pages and not _DIGITS.search(pages[0][0][0]) else None
    running = {*_running([lines[:MARGIN] for lines in pages]), *_running([lines[::-1][:MARGIN] for lines in pages])}
    pieces, end = [], 0
    for line in sorted(running - {title}, key=lambda line: line.start()):
        # A form feed in its place tells `lines` of the break.
        pieces += [text[end : line.start()], "\f".ljust(len(line[0]))]
        end = line.end()
    return replace(document, text="".join([*pieces, text[end:]]), pages=document.pages or starts)


def _running(edges: list[list[re.Match[str]]]) -> list[re.Match[str]]:
    """The lines that recur at one edge of the pages, but for their numbers. Each page's are given outermost first."""
    counts = Counter(shape for lines in edges for shape in {_shape(line[0]) for line in lines})
    found = []
    for lines in edges:
        for depth, line in enumerate(lines):
            count, prose = counts[_shape(line[0])], line[0].rstrip().endswith((".", "?", "!", ":", ",", ";"))
            # The outermost line may name a chapter, and so recur on only a few pages.
            enough = max(3, len(edges) / 2) if prose else min(3 if depth == 0 else len(edges), max(2, len(edges) / 3))
            if count < enough or not any(map(str.isalnum, line[0])):
                break
            found.append(line)
    return found


def _shape(line: str) -> str:
    line = " ".join(line.split())
    number = read_number(line)
    # "Chapter 2" at the top of a page does not repeat "Chapter 1", nor does one sentence another with new figures.
    return line if (number and number.style != "1") or line.endswith(".") else _DIGITS.sub("0", line)
