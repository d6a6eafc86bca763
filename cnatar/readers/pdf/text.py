"""From passages to the document's text and blocks."""

from collections.abc import Iterator
from dataclasses import dataclass

from cnatar.readers.pdf.lines import Line
from cnatar.readers.pdf.passage import Passage
from cnatar.readers.pdf.wording import Joiner, Run
from cnatar.types.document import Block, Document

_WIDEST_GAP = 80  # In characters.


@dataclass
class Placed:
    document: Document
    lines: list[tuple[int, Line]]
    """Each line, after the offset in the text at which it begins."""


def laid_out(name: str, passages: list[Passage], joiner: Joiner) -> Placed:
    """A blank line parts the blocks. A marker or bullet stays in the text, just before its block."""
    parts: list[str] = []
    blocks: list[Block] = []
    lines: list[tuple[int, Line]] = []
    pages: list[tuple[int, int]] = []
    for passage in passages:
        start = end = blocks[-1].end + 2 if blocks else 0
        runs = list(_runs(passage, joiner))
        for text, line in runs:
            page = line.page if line else pages[-1][1] if end > start else passage.page
            if not pages or pages[-1][1] != page:
                pages.append((end, page))
            lines += [(end, line)] if line else []
            end += len(text)
        parts.append("".join(text for text, _ in runs))
        start += passage.skip if start + passage.skip < end else 0
        blocks.append(Block(start, end, passage.kind, passage.level, passage.marker, furniture=passage.furniture))
    return Placed(Document(name, "\n\n".join(parts), tuple(blocks), pages=tuple(pages)), lines)


def _runs(passage: Passage, joiner: Joiner) -> Iterator[Run]:
    if passage.kind == "code":
        yield from _listing(passage.lines)
    elif passage.cells:
        for place, (column, cell) in enumerate(passage.cells):
            yield "; " * bool(place) + (column and column + ": "), None
            yield from joiner.runs(cell)
    else:
        yield from joiner.runs(passage.lines)


def _listing(lines: list[Line]) -> Iterator[Run]:
    """Line by line. In a font of fixed width, each word keeps its column, and a blank line stays."""
    lefts: dict[tuple[int, int], float] = {}
    for line in lines:
        lefts[line.page, line.column] = min(line.left, lefts.get((line.page, line.column), line.left))
    for before, line in zip([None, *lines], lines, strict=False):
        first, text = line.words[0], line.text
        if first.font.listing and (pitch := (first.right - first.left) / len(first.text)) > 1:
            text, end = "", lefts[line.page, line.column]
            for word in line.words:
                text += " " * max(bool(text), min(_WIDEST_GAP, round((word.left - end) / pitch))) + word.text
                end = word.right
        if before:
            blank = first.font.listing and before.above(line) and line.y - before.y > 1.9 * line.size
            yield "\n" * (1 + blank), None
        yield text if before else text.lstrip(), line
