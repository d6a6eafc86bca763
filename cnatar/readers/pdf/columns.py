"""Reading order: down each column in turn, between the lines that span them."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from cnatar.readers.pdf.glyphs import Line, join, rows

_COLUMN = 9  # In ems: the least width of a line that shows a column to be there.
_CELL_GAP = 2  # In ems.


def reading_order(page: list[Line], size: float) -> list[Line]:
    lines = []
    for column, part in enumerate(_columns(page, size)):
        for row in rows(part):
            line = join(row)
            gaps = sum(b.left - a.right > _CELL_GAP * line.size for a, b in pairwise(row))
            line.column, line.tabular = column, gaps > 1
            lines.append(line)
    return lines


def _columns(lines: list[Line], size: float) -> Iterator[list[Line]]:
    gutter = _gutter(lines, size)
    if gutter is None:
        yield lines
        return
    bands: list[tuple[bool, list[Line]]] = []
    for row in rows(lines):
        # A line may overrun its column a little; one that reaches well into the next spans both.
        spans = any(line.left < gutter - size and line.right > gutter + 2 * size for line in row)
        if bands and bands[-1][0] == spans:
            bands[-1][1].extend(row)
        else:
            bands.append((spans, list(row)))
    for spans, band in bands:
        left = [line for line in band if line.left < gutter - size]
        right = [line for line in band if line.left >= gutter - size]
        if spans or not left or not right:
            yield band
        else:
            yield from _columns(left, size)
            yield from _columns(right, size)


def _gutter(lines: list[Line], size: float) -> float | None:
    """Where a column begins: the left edge shared by the most wide lines that have another one to their left."""
    wide = sorted((line for line in lines if line.right - line.left > _COLUMN * size), key=lambda line: line.y)
    heights = [line.y for line in wide]
    edges = sorted(
        line.left
        for line in wide
        if any(
            other.right < line.left - 0.4 * size
            for other in wide[bisect_left(heights, line.y - size) : bisect_left(heights, line.y + size)]
        )
    )
    count, edge = max(((bisect_left(edges, x + 1.5) - place, x) for place, x in enumerate(edges)), default=(0, 0.0))
    # The last page may have only a line or two in its second column.
    crossing = sum(line.left < edge < line.right for line in wide)
    return edge if count >= 3 or (count and crossing < 0.2 * len(wide)) else None
