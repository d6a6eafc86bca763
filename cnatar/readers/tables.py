"""CSV and TSV as people save them: any separator, a title above the header, empty rows, stray quotes."""

import csv
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice

from cnatar.errors import DocumentError
from cnatar.readers.streams import MAX_TEXT_BYTES, Undecoded, undecoded

_DELIMITERS = ",\t;|"
_TITLE_LINES = 50
_DATUM = re.compile(r"[\W\d]*\d[\W\d]*|.* .* .*[.!]")

Reading = tuple[int, str, list[str]]
"""A line's place among the opening ones, a delimiter, and the cells that it gives."""


def parse(lines: Iterator[str], format: str, columns: Collection[str]) -> Iterator[dict[str, str] | DocumentError]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT_BYTES))
    opening = list(islice(lines, _TITLE_LINES))
    if not any(line.strip() for line in opening):
        return
    place, delimiter, header = _header(opening, format, columns)
    for number, cells in _records(chain(opening[place + 1 :], lines), delimiter, place + 2, len(header)):
        if isinstance(cells, DocumentError):
            yield cells
            continue
        if len(header) == 1 and cells:
            cells = [delimiter.join(cells)]
        if any(cell.strip() for cell in cells[len(header) :]):
            problem = f"line {number} has {len(cells)} cells and the header {len(header)}"
            yield DocumentError("unreadable", f"{problem}; put quotation marks around a cell that holds {delimiter!r}")
        elif cells == ["```"]:  # The end of a table that was copied from Markdown.
            continue
        elif any(cell.strip() for cell in cells) and [cell.strip() for cell in cells] != header:
            yield {name: cell for name, cell in zip(header, chain(cells, [""] * len(header)), strict=False) if name}


def opens_table(text: str, columns: Collection[str]) -> bool:
    """Whether a text of unknown format has a header with one of `columns`, and under it a row as wide."""
    lines = text.splitlines(keepends=True)
    try:
        place, delimiter, header = _header(lines[:_TITLE_LINES], "csv", columns)
    except DocumentError:
        return False
    first = next(filter(any, csv.reader(lines[place + 1 :], delimiter=delimiter, skipinitialspace=True)), header)
    is_prose = any(len(name.split()) > 1 and name[-1] in ".?!" for name in header)
    return len(first) == len(header) > 1 and not is_prose


def names(cell: str, columns: Collection[str]) -> bool:
    """Whether a cell is one of `columns`, apart from letter case and what parts the words."""
    return len(cell) < 200 and _fold(cell) in map(_fold, columns)


def listed(columns: Iterable[str]) -> str:
    return ", ".join(repr(name.strip()[:40]) for name in islice(filter(None, columns), 40)) or "none"


@lru_cache(maxsize=1024)
def _fold(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", name).strip().casefold()


def likely_header(opening: list[str], format: str) -> list[str]:
    """Names are shorter than data, and a title is one cell."""
    rows = (cells for _, _, cells in _readings(opening, format))
    return next((cells for cells in rows if sum(0 < len(cell) <= 40 for cell in cells) > 1), opening[:1])


def _readings(opening: list[str], format: str) -> list[Reading]:
    delimiters = sorted(_DELIMITERS, key=lambda delimiter: (delimiter == "\t") != (format == "tsv"))
    return [
        (place, delimiter, [cell.strip() for cell in cells])
        for place, line in enumerate(opening)
        for delimiter in delimiters
        for cells in csv.reader([line[: 1 << 16]], delimiter=delimiter, skipinitialspace=True)
    ]


def _header(opening: list[str], format: str, columns: Collection[str]) -> Reading:
    readings = _readings(opening, format)
    found = [reading for reading in readings if any(names(cell, columns) for cell in reading[2])]
    # A title may be the very word "Text".
    best = next((r for r in found if r[0] < found[0][0] + 4 and sum(map(bool, r[2])) > 1), found[0] if found else None)
    if best is None or _is_data(best, readings):
        wanted = " or ".join(map(repr, columns))
        remedy = "; name one with --text-field" if len(columns) == 1 else ""
        raise DocumentError("unreadable", f"no column {wanted} among {listed(likely_header(opening, format))}{remedy}")
    if twice := next((name for name in best[2] if names(name, columns) and best[2].count(name) > 1), None):
        raise DocumentError("unreadable", f"two columns are called {twice!r}; rename one")
    return best


def _is_data(reading: Reading, readings: list[Reading]) -> bool:
    """Whether a line that has the column's name is a row of a table that began above it."""
    place, delimiter, cells = reading
    above = {at: row for at, mark, row in readings if at < place and mark == delimiter and len(row) == len(cells)}
    above = {at: row for at, row in above.items() if sum(map(bool, row)) >= max(2, len(row) - 1)}
    if any(map(_DATUM.fullmatch, cells)):
        return bool(above)
    while place - 1 in above:
        place -= 1
    return place in above and not any(re.search(r"\d|:$", cell) for cell in above[place])


def _records(
    lines: Iterator[str], delimiter: str, number: int, width: int
) -> Iterator[tuple[int, list[str] | DocumentError]]:
    """Each record's line number and cells. A quote left open costs its own line, not those after it."""
    returned: deque[str] = deque()
    taken: list[str] = []

    def take() -> str | None:
        # A returned line was read inside a quotation once, which led nowhere. Trying again would take quadratic time.
        if taken and returned:
            return None
        if (line := returned.popleft() if returned else next(lines, None)) is not None:
            taken.append(line)
        return line

    while True:
        taken.clear()
        try:
            cells = next(csv.reader(iter(take, None), delimiter=delimiter, skipinitialspace=width > 1, strict=True))
        except StopIteration:
            return
        except csv.Error:
            cells = None
        # Many writers of TSV quote nothing, so a cell may simply begin with a quotation, and a later one end with one.
        if cells is None or (delimiter == "\t" and len(taken) > 1 and _are_rows(taken, width)):
            returned.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells = taken[0].rstrip("\n").split("\t") if delimiter == "\t" else None
        if any(isinstance(line, Undecoded) for line in taken):
            yield number, undecoded(number)
        else:
            problem = f"line {number} has a stray quotation mark; double those inside a cell"
            yield number, DocumentError("unreadable", problem) if cells is None else cells
        number += len(taken)


def _are_rows(lines: list[str], width: int) -> bool:
    """Whether each line is a row of TSV by itself: as wide as the header, and with no lone quotation mark."""
    rows = [line.rstrip("\n").split("\t") for line in lines if line.strip()]
    whole = all(len(row) == width and '"' not in map(str.strip, row) for row in rows)
    return width > 1 and whole and len({row[0].isdigit() for row in rows}) == 1
