"""CSV and TSV as people save them: any separator, a title above the header, empty rows, stray quotes."""

import csv
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice

from cnatar.errors import DocumentError
from cnatar.readers.streams import MAX_TEXT_BYTES

_DELIMITERS = ",\t;|"
_TITLE_LINES = 50


def parse(lines: Iterator[str], format: str, columns: Collection[str]) -> Iterator[dict[str, str] | DocumentError]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT_BYTES))
    opening = list(islice(lines, _TITLE_LINES))
    if not any(line.strip() for line in opening):
        return
    place, delimiter, header = _header(opening, format, columns)
    for number, cells in _records(chain(opening[place + 1 :], lines), delimiter, place + 2, padded=len(header) > 1):
        if len(header) == 1 and cells:
            cells = [delimiter.join(cells)]
        if cells is None:
            yield DocumentError("unreadable", f"line {number} has a stray quotation mark; double those inside a cell")
        elif any(cell.strip() for cell in cells[len(header) :]):
            problem = f"line {number} has {len(cells)} cells and the header {len(header)}"
            yield DocumentError("unreadable", f"{problem}; put quotation marks around a cell that holds {delimiter!r}")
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


def _header(opening: list[str], format: str, columns: Collection[str]) -> tuple[int, str, list[str]]:
    """The header's place among the opening lines, its delimiter and its cells."""
    delimiters = sorted(_DELIMITERS, key=lambda delimiter: (delimiter == "\t") != (format == "tsv"))
    readings = [
        (place, delimiter, [cell.strip() for cell in cells])
        for place, line in enumerate(opening)
        for delimiter in delimiters
        for cells in csv.reader([line[: 1 << 16]], delimiter=delimiter, skipinitialspace=True)
    ]
    found = [reading for reading in readings if any(names(cell, columns) for cell in reading[2])]
    if not found:
        # Names are shorter than data, and a title is one cell.
        widths = [sum(0 < len(cell) <= 40 for cell in cells) for _, _, cells in readings]
        guess = next((r[2] for r, width in zip(readings, widths, strict=True) if width > 1), opening[:1])
        wanted = " or ".join(map(repr, columns))
        remedy = "; name one with --text-field" if len(columns) == 1 else ""
        raise DocumentError("unreadable", f"no column {wanted} among {listed(guess)}{remedy}")
    # A title may be the very word "Text".
    place, delimiter, header = next((r for r in found if r[0] < found[0][0] + 4 and sum(map(bool, r[2])) > 1), found[0])
    if twice := next((name for name in header if names(name, columns) and header.count(name) > 1), None):
        raise DocumentError("unreadable", f"two columns are called {twice!r}; rename one")
    return place, delimiter, header


def _records(
    lines: Iterator[str], delimiter: str, number: int, *, padded: bool
) -> Iterator[tuple[int, list[str] | None]]:
    """Each record's line number and cells, or None. A quote left open costs its own line, not those after it."""
    returned: deque[str] = deque()
    taken: list[str] = []

    def take() -> str | None:
        if (line := returned.popleft() if returned else next(lines, None)) is not None:
            taken.append(line)
        return line

    while True:
        taken.clear()
        try:
            cells = next(csv.reader(iter(take, None), delimiter=delimiter, skipinitialspace=padded, strict=True))
        except StopIteration:
            return
        except csv.Error:
            returned.extendleft(reversed(taken[1:]))
            del taken[1:]
            # Many writers of TSV quote nothing, so a cell may simply begin with a quotation.
            yield number, taken[0].rstrip("\n").split("\t") if delimiter == "\t" else None
        else:
            yield number, cells
        number += len(taken)
