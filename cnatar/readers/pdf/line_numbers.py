"""The numbers down the margin of a manuscript, a bill or a court's record."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from cnatar.readers.pdf.lines import Line, rows


def without_line_numbers(pages: list[list[Line]]) -> list[list[Line]]:
    """Some page must show prose running on past them. Other pages then lose the numbers that stand in that place."""
    columns = [list(_columns(page)) for page in pages]
    places = {
        round(column[0].right / 8)
        for page, found in zip(pages, columns, strict=True)
        for column in found
        if _counts_lines(column, page)
    }
    dropped = {
        number
        for found in columns
        for column in found
        if any(round(column[0].right / 8) + step in places for step in (-1, 0, 1))
        for number in column
    }
    return [[line for line in page if line not in dropped] for page in pages]


def _columns(page: list[Line]) -> Iterator[list[Line]]:
    """Rising numbers, one under another, in a strip that holds nothing else."""
    numbers = sorted((line for line in page if line.text.isdecimal() and len(line.text) < 6), key=lambda n: n.left)
    strips: dict[float, list[Line]] = defaultdict(list)
    start = end = float("-inf")
    for number in numbers:
        start, end = (number.left, number.right) if number.left > end else (start, max(end, number.right))
        strips[start].append(number)
    for left, strip in strips.items():
        strip.sort(key=lambda number: number.y)
        right, values = max(number.right for number in strip), [int(number.text) for number in strip]
        steps = [after - before for before, after in pairwise(values)]
        if steps and max(map(steps.count, (1, 5, 10))) < 0.8 * len(steps):
            continue
        inside = (line for line in page if line.left < right and line.right > left)
        if sum(strip[0].y - 2 < line.y < strip[-1].y + 2 for line in inside) <= 1.1 * len(strip):
            yield strip


def _counts_lines(column: list[Line], page: list[Line]) -> bool:
    """A numbered list or a table begins anew at each number, where a sentence runs on from line to line."""
    step = int(column[-1].text) - int(column[0].text)
    if len(column) < 3 and step != 5:
        return False
    numbers, top, bottom = set(column), column[0].y - column[0].size, column[-1].y + column[-1].size
    beside = rows(line for line in page if line not in numbers and top < line.y < bottom)
    texts = [max(row, key=lambda line: len(line.text)) for row in beside]
    if step == len(column) - 1 and len(texts) > 1.4 * len(column):
        return False  # It is paragraphs that are numbered.
    running = sum(
        not above.ended and len(above.words) >= 4 and below.text[0].isalpha() and not below.text[0].isupper()
        for above, below in pairwise(texts)
    )
    gaps = [below.y - above.y for above, below in pairwise(column)]
    ruled = max(gaps) - min(gaps) < 1 and any(text.size > 1.1 * column[0].size for text in texts)
    blanks = len(texts) < len(column)
    return (ruled and (blanks or running > 0)) or running >= max(2, 0.25 * len(texts))
