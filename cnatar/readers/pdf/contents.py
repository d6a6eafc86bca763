"""A table of contents, which is dropped, and an index."""

import re
from itertools import groupby, pairwise

from cnatar.readers.pdf.lines import Line

_LEADERS = re.compile(r"(?:[.·…] ?){4}\W*(\d{1,4}|[ivxl]{1,6})(?:, \d+)*$")
_PAGE = re.compile(r"\d{1,4}|[ivxl]{1,6}")
_TITLE = re.compile(r"(?i)(table of )?contents|inhalt(sverzeichnis)?|table des matières|sommaire|índice( general)?")


def has_leaders(line: Line) -> bool:
    return bool(_LEADERS.search(line.text[-60:]))


def without_contents(lines: list[Line], pages: int) -> list[Line]:
    """Lines that end in rising page numbers, and the lines among them. A price list with leaders has neither."""
    kept: list[Line] = []
    going = False
    for _, group in groupby(lines, lambda line: line.page):
        page = list(group)
        entries = [(place, number) for place, line in enumerate(page) if (number := _page_number(line)) is not None]
        rising = sum(a <= b for (_, a), (_, b) in pairwise(entries))
        titled = any(_TITLE.fullmatch(line.text) for line in page)
        led = sum(map(has_leaders, page)) >= (1 if going else 3) and all(n <= pages + 20 for _, n in entries)
        going = bool(entries) and (led or ((titled or going) and len(entries) >= 3))
        going = going and rising >= 0.85 * (len(entries) - 1) and (titled or page[0].page < 30 or len(entries) > 9)
        dropped = set()
        for (first, _), (last, _) in pairwise(entries[:1] + entries if going else []):
            between = page[first + 1 : last]
            wrapped = len(between) <= 3 and not any(line.text.endswith(".") for line in between)
            dropped.update(page[first : last + 1] if wrapped else page[last : last + 1])
        kept += [line for line in page if line not in dropped and not (going and _TITLE.fullmatch(line.text))]
    return kept


def _page_number(line: Line) -> int | None:
    """A Roman one counts as 0."""
    if leaders := _LEADERS.search(line.text[-60:]):
        number = leaders[1]
    elif len(line.parts) > 1 and line.parts[-1].left - line.parts[-2].right > line.size:
        number = line.parts[-1].text
    else:
        return None
    if not _PAGE.fullmatch(number) or not any(map(str.isalpha, line.text[: -len(number)])):
        return None
    return int(number) if number.isdecimal() else 0
