"""Tables again, from rows that read "Column: cell; Column: cell". A row leaves its empty cells out."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cnatar.writers.units import Unit

_NAME = re.compile(r"(?:^|; )([^:;]{1,80}): ")
_FEW_ROWS = 3

Column = tuple[str, int]
"""Its name, which may be empty, and how many columns before it have that name."""


@dataclass(frozen=True)
class Table:
    names: Sequence[str]
    """Empty where there is no header."""
    cells: Sequence[Sequence[str]]


def tables(rows: list[Unit]) -> Iterator[list[Unit]]:
    """Two tables with nothing between them part where the names change."""
    start, names = 0, set[str]()
    for place, row in enumerate(rows):
        own = set(_NAME.findall(row.text))
        if names and own and names.isdisjoint(own):
            yield rows[start:place]
            start, names = place, set()
        names |= own
    yield rows[start:]


def table(rows: Sequence[Unit]) -> Table:
    # A column's name recurs, which a cell's own "; word: " seldom does.
    counts = Counter(name for row in rows for name in set(_NAME.findall(row.text)))
    if names := {name for name, count in counts.items() if count > 1 or len(rows) <= _FEW_ROWS}:
        parsed = [_cells(row.text, names) for row in rows]
        columns = list(dict.fromkeys(column for cells in sorted(parsed, key=len, reverse=True) for column in cells))
        return Table([name for name, _ in columns], [[cells.get(key, "") for key in columns] for cells in parsed])
    parted = [row.text.split("; ") for row in rows]
    # Where the rows differ in length, nothing says which cell is missing.
    return Table((), parted if len(set(map(len, parted))) == 1 else [[row.text] for row in rows])


def _cells(text: str, names: set[str]) -> dict[Column, str]:
    cells: dict[Column, str] = {}
    seen, column = Counter[str](), ("", 0)
    for piece in text.split("; "):
        name, colon, cell = piece.partition(": ")
        if colon and name in names:
            column = name, seen[name]
            seen[name] += 1
            cells[column] = cell
        else:
            cells[column] = f"{cells[column]}; {piece}" if column in cells else piece
    return cells
