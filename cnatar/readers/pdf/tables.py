"""Tables, known by gaps that line up from row to row."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from cnatar.readers.blocks import is_prose
from cnatar.readers.pdf.contents import has_leaders
from cnatar.readers.pdf.lines import Line, is_wordy, join
from cnatar.readers.pdf.numbering import has_bare_number, is_marker
from cnatar.readers.pdf.passage import Passage

_Spans = list[tuple[float, float]]
_Row = list[list[Line]]
_AMOUNT = re.compile(r"(?!(19|20)\d\d$)[^A-Za-z]*\d[^A-Za-z]*[kKMB]?")


def with_tables(lines: list[Line], size: float) -> Iterator[Line | Passage]:
    """The lines, with each table's replaced by its rows."""
    start = 0
    while start < len(lines):
        end, columns = _extent(lines, start, size)
        table = lines[start:end]
        if _is_table(table, columns):
            yield from _passages(_rows(table, columns))
        else:
            yield from table
        start = end


def _is_divided(line: Line) -> bool:
    return len(line.parts) > 1 + (is_marker(line.parts[0].text) or has_bare_number(line)) and not has_leaders(line)


def _extent(lines: list[Line], start: int, size: float) -> tuple[int, _Spans]:
    """How far the gaps of a line stay open in the lines below, and the columns between them."""
    end, columns = start + 1, _merged([], lines[start])
    if not _is_divided(lines[start]):
        return end, columns
    lone = 0
    while end < len(lines) and lines[start].above(line := lines[end]):
        wider, step = _merged(columns, line), (line.y - lines[end - 1].y) / line.size
        lone = 0 if _is_divided(line) else lone + 1
        if len(wider) < max(2, len(columns) - (not lone and len(columns) > 3)) or line.size > 1.1 * size:
            break
        if step > (3.2 if not lone else 1.7) or lone > 12:
            break
        end, columns = end + 1, wider
    return end, columns


def _merged(columns: _Spans, line: Line) -> _Spans:
    merged: _Spans = []
    for left, right in sorted(columns + [(part.left, part.right) for part in line.parts]):
        if merged and left < merged[-1][1] + 0.3 * line.size:
            merged[-1] = merged[-1][0], max(merged[-1][1], right)
        else:
            merged.append((left, right))
    return merged


def _is_table(lines: list[Line], columns: _Spans) -> bool:
    if len(columns) < 2 or sum(map(_is_divided, lines)) < (3 if len(columns) == 2 else 2):
        return False
    if len(lines) == 2 and any(len(line.parts) < len(columns) - 1 or is_wordy(line.text, 6) for line in lines):
        return False  # Two lines that justification has stretched.
    words = [word for line in lines for word in line.words]
    symbols = sum(word.font.maths or word.text == "=" for word in words)
    return sum(line.code for line in lines) < 0.8 * len(lines) and symbols < 0.4 * len(words)


def _rows(lines: list[Line], columns: _Spans) -> list[_Row]:
    """Each row's cells, each cell's lines. A line goes on with the row above if its first cell is empty or runs on."""
    lefts = [left for left, _ in columns]
    table: list[_Row] = []
    for line in lines:
        cells: _Row = [[] for _ in columns]
        for part in line.parts:
            cells[bisect_right(lefts, part.left) - 1].append(part)
        filled = [cell[0].text for cell in cells if cell]
        runs_on = len(filled) == 1 and filled[0][0].islower()
        amounts = any(_AMOUNT.fullmatch(text) for text in filled) and len(filled) > 1
        if not table or amounts or (cells[0] and not runs_on):
            table.append([[] for _ in columns])
        for cell, parts in zip(table[-1], cells, strict=True):
            cell += [join(parts, line.column)] if parts else []
    return table


def _passages(table: list[_Row]) -> Iterator[Passage]:
    texts = [[" ".join(line.text for line in cell) for cell in row] for row in table]
    least = 60 if len(table[0]) > 2 else 0
    sentences = sum(any(is_wordy(text) and is_prose(text) and len(text) > least for text in row) for row in texts)
    if sentences > 0.4 * len(table):  # It lays out prose, which must be ranked.
        for row, row_texts in zip(table, texts, strict=True):
            yield from (
                Passage(cell, "prose" if is_wordy(text) else "item", aside=True)
                for cell, text in zip(row, row_texts, strict=True)
                if cell
            )
        return
    named = len(table) > 1 and _is_header(table, texts)
    names = [name.rstrip(":") for name in texts[0]] if named else [""] * len(texts[0])
    for row in table[named:]:
        cells = [(name, cell) for name, cell in zip(names, row, strict=True) if cell]
        yield Passage([line for _, cell in cells for line in cell], "row", cells=cells, aside=True)


def _is_header(table: list[_Row], texts: list[list[str]]) -> bool:
    """The first row names the columns if it holds no amounts, and stands out by that or by its type."""
    if any(_AMOUNT.fullmatch(text) or len(text) > 60 for text in texts[0]):
        return False
    if any(name and not any(row[place] for row in texts[1:]) for place, name in enumerate(texts[0])):
        return False  # The name would be lost.
    first, second = ({line.font.name for cell in row for line in cell} for row in table[:2])
    amounts = any(_AMOUNT.fullmatch(text) for row in texts[1:] for text in row)
    return amounts or first != second or len(texts[0]) > 2
