"""Reading order: down each column in turn, between the lines that span them."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, pairwise

from cnatar.readers.pdf.lines import Line, join, rows
from cnatar.readers.pdf.numbering import is_marker

_COLUMN = 9  # In ems: the least width of a line that shows a column to be there.


def reading_order(page: list[Line], size: float, first_column: int = 0) -> list[Line]:
    return [join(row, column) for column, part in enumerate(_columns(page, size), first_column) for row in rows(part)]


def _columns(lines: list[Line], size: float) -> Iterator[list[Line]]:
    if place := _drawn_break(lines):
        yield from _columns(lines[:place], size)
        yield from _columns(lines[place:], size)
        return
    wide = [line for line in lines if line.right - line.left > _COLUMN * size and any(map(str.isalpha, line.text))]
    wide.sort(key=lambda line: line.y)
    gutter = _gutter(wide, size) or _staggered_gutter(wide, size)
    if gutter is None:
        yield lines
        return
    gutter = _with_labels(gutter, lines, size)
    bands: list[tuple[bool, list[Line]]] = []
    for row in rows(lines):
        # A line may overrun its column a little; one that reaches well into the next spans both.
        spans = any(line.left < gutter - size and line.right > gutter + 2 * size for line in row)
        spans = spans or _is_table_row(row, gutter, size)
        if bands and bands[-1][0] == spans:
            bands[-1][1].extend(row)
        else:
            bands.append((spans, list(row)))
    drawn = {line: place for place, line in enumerate(lines)}
    for spans, band in bands:
        band.sort(key=drawn.__getitem__)
        left = [line for line in band if line.left < gutter - size]
        right = [line for line in band if line.left >= gutter - size]
        if spans or not left or not right or _is_table(left, right, gutter, size):
            yield band
        else:
            yield from _columns(left, size)
            yield from _columns(right, size)


def _drawn_break(lines: list[Line]) -> int:
    """Where, in the order of drawing, a column of prose is done and all else lies to its right. 0 if nowhere."""
    rights = list(accumulate((line.right for line in lines), max))
    lefts = list(accumulate((line.left for line in reversed(lines)), min))[::-1]
    for place in range(4, len(lines)):
        if rights[place - 1] < lefts[place] and lines[place].y < lines[place - 1].y:
            running = sum(len(line.words) > 1 and line.text[0].islower() for line in lines[:place])
            if running >= 0.25 * place:
                return place
    return 0


def _with_labels(gutter: float, lines: list[Line], size: float) -> float:
    """In a column of references, most lines hang to the right of where it begins."""
    ends = sorted(line.right for line in lines if line.left < gutter - _COLUMN * size and line.right < gutter)
    clear = max(ends[int(0.9 * len(ends))] if ends else gutter, gutter - 4 * size)
    return min(
        (line.left for line in lines if clear < line.left < gutter and line.right > gutter - size), default=gutter
    )


def _is_table(left: list[Line], right: list[Line], gutter: float, size: float) -> bool:
    """The left side is ragged, and its rows are level with lines on the right that begin something."""
    starts = {round(row[0].y): row[0] for row in rows(right)}
    sides = [row for row in rows(left) if min(starts) - 1 <= row[0].y <= max(starts) + 1]
    level = [other for row in sides if (other := starts.get(round(row[0].y)))]
    full = sum(len(row) == 1 and row[0].right > gutter - 4 * size and len(row[0].words) > 3 for row in sides)
    opening = sum(not line.text[0].islower() for line in level)
    terms = all(line.right - line.left < _COLUMN * size for row in sides for line in row) and len(level) == len(sides)
    listed = sum(is_marker(line.words[0].text) for line in level) > 0.5 * len(level)
    return (terms or opening >= max(2, 0.7 * len(sides))) and full < 0.3 * len(sides) and not listed


def _is_table_row(row: list[Line], gutter: float, size: float) -> bool:
    """Cells on both sides of the gutter, on one very baseline."""
    level = [line for line in row if abs(line.y - row[0].y) < 0.1]
    level = level[:1] + [line for before, line in pairwise(level) if line.left - before.right > 1.2 * size]
    cells = sum(line.right - line.left < _COLUMN * size for line in level)
    return cells >= max(4, len(level) - 1) and level[1].left < gutter - size < level[-2].left


def _gutter(wide: list[Line], size: float) -> float | None:
    """Where a column begins: the left edge shared by the most wide lines that have another one to their left."""
    heights = [line.y for line in wide]
    edges = sorted(
        line.left
        for line in wide
        if any(
            other.right < line.left - 0.4 * size
            for other in wide[bisect_left(heights, line.y - size) : bisect_left(heights, line.y + size)]
        )
    )
    count, edge = _commonest(edges)
    # The last page may have only a line or two in its second column.
    crossing = sum(line.left < edge < line.right for line in wide)
    return edge if count >= 3 or (count and crossing < 0.2 * len(wide)) else None


def _staggered_gutter(wide: list[Line], size: float) -> float | None:
    """Beside pictures, two columns may have no lines that stand side by side."""
    ends = sorted(line.right for line in wide)
    count, edge = _commonest(sorted(line.left for line in wide if bisect_left(ends, line.left - 0.4 * size) >= 2))
    sides = [line.left >= edge for line in wide if not line.left < edge < line.right]
    turns = sum(a != b for a, b in pairwise(sides))  # The two sides of a chat take many.
    return edge if count >= 2 and turns <= 2 and len(sides) >= 0.7 * len(wide) else None


def _commonest(edges: list[float]) -> tuple[int, float]:
    """How many of the sorted edges are as good as one, and where."""
    return max(((bisect_left(edges, x + 1.5) - place, x) for place, x in enumerate(edges)), default=(0, 0.0))
