"""Putting a document together from the paragraphs, headings, items and tables that a reader found."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cnatar.readers import speakers
from cnatar.types.document import Block, Document, Kind

_LONGEST_HEADING = 30
_LONGEST_CELL = 60
_SENTENCE_END = re.compile(r"[.?!。？！][\"”’')\]]*$")
_RAISED = str.maketrans("0123456789+-−=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾")
_ROMAN = dict(m=1000, cm=900, d=500, cd=400, c=100, xc=90, l=50, xl=40, x=10, ix=9, v=5, iv=4, i=1)  # noqa: C408


@dataclass(slots=True)
class Part:
    """A block that has its own text, and as yet no place in the document's. The fields are those of `Block`."""

    text: str
    kind: Kind = "prose"
    level: int = 0
    marker: str = ""
    speaker: str | None = None
    furniture: bool = False
    page: int | None = None
    """A slide's number."""
    is_note: bool = False
    """A footnote's, or an endnote's."""


Row = Sequence[Sequence[Part]]
"""The parts of each cell."""


def assemble(name: str, parts: Iterable[Part], title: str | None = None, notes: Iterable[str] = ()) -> Document:
    """White space becomes single spaces within a block, but for code, and a blank line between blocks."""
    kept = [part for part in map(_tidy, parts) if part.text]
    if not any(part.kind in ("prose", "item") for part in kept):
        # What is written as one table, as minutes often are, has nothing else to rank.
        kept = [replace(part, kind="item") if part.kind == "row" and is_prose(part.text) else part for part in kept]
    pieces, blocks, end, speaker = [], [], -2, None
    pages: list[tuple[int, int]] = []
    for part in kept:
        label = f"{part.speaker}: " if part.speaker not in (None, speaker) else ""
        pieces.append(label + f"{part.marker} " * bool(part.marker) + part.text)
        if part.page and (not pages or pages[-1][1] != part.page):
            pages.append((end + 2, part.page))
        end, speaker = end + 2 + len(pieces[-1]), part.speaker
        blocks.append(Block(end - len(part.text), end, part.kind, part.level, part.marker, speaker, part.furniture))
    title = " ".join((title or "").split()) or _opening_heading(kept)
    return Document(name, "\n\n".join(pieces), tuple(blocks), pages=tuple(pages), notes=tuple(notes), title=title)


def _tidy(part: Part) -> Part:
    text = part.text.replace("\xad", "")
    if part.kind == "code":
        part.text = text.rstrip().lstrip("\n")
        return part
    words = text.split()
    part.text = " ".join(words)
    # Contracts number their clauses with heading styles.
    if part.kind == "heading" and len(words) > (12 if part.text.endswith((".", ";")) else _LONGEST_HEADING):
        part.kind, part.level = ("item", part.level) if part.marker else ("prose", 0)
    return part


def _opening_heading(parts: list[Part]) -> str | None:
    """A heading at the top, under a date line at most, that outranks all the others."""
    headings = [(place, part) for place, part in enumerate(parts) if part.kind == "heading"]
    if not headings:
        return None
    (place, first), *others = headings
    on_top = place < 4 and not any(is_prose(part.text) for part in parts[:place])
    outranks = first.level == 1 or place == 0, all(part.level > first.level for _, part in others)
    return first.text if on_top and all(outranks) and not first.marker else None


def with_notes(parts: Iterable[Part]) -> Iterator[Part]:
    """Footnotes wait for the end of their section, so that they part no sentence from the list that it opens."""
    notes: list[Part] = []
    for part in parts:
        if part.is_note:
            notes.append(part)
            continue
        if part.kind == "heading":
            yield from notes
            notes = []
        yield part
    yield from notes


def with_speakers(parts: Iterable[Part]) -> list[Part]:
    """In a transcript, each "Name:" becomes the speaker of what follows, up to the next name or heading."""
    parts = [part for part in parts if part.text.strip()]
    # A line break may part the name from the words, or one turn from the next.
    lines = [part.text.strip().split("\n") if part.kind == "prose" else [] for part in parts]
    turns = speakers.turns([line for some in lines for line in some])
    if not any(turns):
        return parts
    result, speaker, each_turn = [], None, iter(turns)
    for part, some in zip(parts, lines, strict=True):
        speaker = None if part.kind == "heading" or part.is_note else speaker
        said: list[tuple[str | None, list[str]]] = [(speaker, [] if some else [part.text])]
        for line, turn in zip(some, each_turn, strict=False):
            if turn:
                said.append((speaker := turn.speaker, []))
            said[-1][1].append(line[turn.start if turn else 0 :])
        result += [replace(part, text="\n".join(text), speaker=name) for name, text in said]
    return result


def table(rows: Iterable[Row], headed: bool | None = None) -> Iterator[Part]:
    """Rows of data as "Column: cell; Column: cell". Tables also lay out pages, and those cells stay what they are.

    `headed` says whether the first row names the columns, where the format tells.
    """
    filled = [(row, texts) for row in rows if any(texts := [_cell_text(cell) for cell in row])]
    columns: list[str] = []
    if len(filled) > 1:
        row, texts = filled[0]
        named = sum(map(bool, texts)) >= max(len(texts) / 2, 1 + bool(texts[0]))
        could_head = named and not any(map(is_prose, texts)) and not _holds_layout(row)
        # An unmarked first row that has a figure for a cell, or that reads "Name: | Orla", is data.
        if headed or (headed is None and could_head and not any(re.fullmatch(r"[\d\W]+|.*:", text) for text in texts)):
            # A name that spans columns is stored in the first of them.
            for text in texts:
                columns.append(text.removesuffix(":") or "".join(columns[-1:]))
            filled = filled[1:]
    for row, texts in filled:
        is_text = sum(map(bool, texts)) == 1 or any(map(is_prose, texts))
        if _holds_layout(row) or (is_text and not columns) or max(len(text.split()) for text in texts) > _LONGEST_CELL:
            yield from (part for cell in row for part in cell)
        else:
            names = [*columns, *[""] * len(texts)]
            cells = (f"{name}: {text}" if name else text for name, text in zip(names, texts, strict=False) if text)
            yield replace(next(part for cell in row for part in cell), text="; ".join(cells), **_PLAIN_ROW)


_PLAIN_ROW: dict[str, Any] = {"kind": "row", "level": 0, "marker": ""}


def _cell_text(cell: Sequence[Part]) -> str:
    return " ".join(word for part in cell for word in f"{part.marker} {part.text}".split())


def _holds_layout(row: Row) -> bool:
    return any(part.kind in ("heading", "row") for cell in row for part in cell)


def is_prose(text: str) -> bool:
    """Whether a text is more like a sentence than a label or a figure."""
    return length(text) >= 8 or (length(text) >= 4 and ends_sentence(text))


def length(text: str) -> int:
    """In words. Two characters of Chinese or Japanese count as one."""
    return len(text.split()) + (0 if text.isascii() else len(re.findall("[\u3040-\u9fff]", text)) // 2)


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text.rstrip()[-8:]))


def raised(text: str) -> str:
    """A superscript as plain text, so that 10³ does not become 103. The "st" of 1st needs no mark."""
    if re.fullmatch(r"[\d\s+\-−=(),]*", text):
        return text.translate(_RAISED)
    return f"^{text}" if re.fullmatch(r"[-−]?(\d+\.\d+|\d*[knxy]([-−+]\d)?)", text) else text


def numeral(number: int, style: str) -> str:
    """An item's number in the style of "1", "a", "A", "i" or "I"."""
    if style.lower() not in ("a", "i") or not 0 < number < 4000:
        return str(number)
    if style.lower() == "a":
        text = chr(97 + (number - 1) % 26) * ((number + 25) // 26)
    else:
        text = ""
        for letters, value in _ROMAN.items():
            count, number = divmod(number, value)
            text += letters * count
    return text.upper() if style.isupper() else text


def counted(what: str, count: int) -> list[str]:
    """A note, unless there is nothing to say."""
    return [f"{what}: {count:,}"] if count else []
