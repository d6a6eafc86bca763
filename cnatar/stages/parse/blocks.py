"""A document's blocks: told from the lines of plain text, or taken from its reader and completed."""

from collections.abc import Sequence
from dataclasses import replace

from cnatar.stages.parse.headings import with_headings
from cnatar.stages.parse.levels import set_levels
from cnatar.stages.parse.lines import BULLET, lines_of
from cnatar.stages.parse.numbering import DIVISIONS, numbers_of
from cnatar.stages.parse.paragraphs import CAPTION, Paragraph, heading_marks, paragraphs_of
from cnatar.types.document import Block

_OPENING = 40  # Characters, which hold any number and the start of the word after it.


def text_blocks(text: str) -> list[Block]:
    """The title is the one heading of level 0."""
    paragraphs = paragraphs_of(lines_of(text))
    _read_markers(text, paragraphs)
    paragraphs = with_headings(text, paragraphs)
    set_levels(text, paragraphs)
    _carry_speakers(paragraphs)
    return [
        Block(p.start, p.end, p.kind, p.level, p.number.text if p.number else "", p.speaker, p.furniture)
        for p in paragraphs
        if p.start < p.end
    ]


def with_typed_numbers(text: str, blocks: Sequence[Block]) -> list[Block]:
    """A reader's blocks, with the numbers that the author typed into them made markers."""
    found = list(blocks)
    unmarked = [b.kind in ("prose", "heading", "item") and not (b.marker or b.speaker or b.furniture) for b in blocks]
    openings = [
        text[b.start : min(b.end, b.start + _OPENING)] * plain for b, plain in zip(blocks, unmarked, strict=True)
    ]
    for place, (block, number) in enumerate(zip(blocks, numbers_of(openings), strict=True)):
        if not number or block.start + number.length >= block.end:
            continue
        if block.kind == "heading" or number.style not in ("1", *DIVISIONS):
            kind = "item" if block.kind == "prose" else block.kind
            found[place] = replace(block, start=block.start + number.length, kind=kind, marker=number.text)
    return found


def _read_markers(text: str, paragraphs: list[Paragraph]) -> None:
    """Move each paragraph's start past its bullet, its number, or the marks of a heading."""
    plain = [p for p in paragraphs if p.kind == "prose" and not (p.speaker or p.furniture)]
    for paragraph in plain:
        first = paragraph.lines[0].text
        if CAPTION.match(first):
            paragraph.kind = "caption"
        elif marks := heading_marks(paragraph.lines[0]):
            paragraph.start += marks.end()
        elif bullet := BULLET.match(first):
            paragraph.start, paragraph.kind = paragraph.start + bullet.end(), "item"
    numbers = numbers_of([text[p.start : min(p.end, p.start + _OPENING)] for p in plain])
    for paragraph, number in zip(plain, numbers, strict=True):
        if number:
            paragraph.start, paragraph.kind, paragraph.number = paragraph.start + number.length, "item", number


def _carry_speakers(paragraphs: list[Paragraph]) -> None:
    """A turn lasts until the next. Where turns are few, or never longer than a paragraph, what follows is narration."""
    places = [place for place, paragraph in enumerate(paragraphs) if paragraph.speaker]
    if not places:
        return
    transcript = len(places) >= 0.2 * (places[-1] - places[0] + 1)
    long_turns = places[-1] - places[0] + 1 > len(places) and len(places) >= 0.2 * len(paragraphs)
    speaker = None
    for place, paragraph in enumerate(paragraphs):
        spoken = not paragraph.lines[0].after_blank or (transcript if place < places[-1] else long_turns)
        goes_on = spoken and paragraph.kind != "heading" and not paragraph.furniture
        speaker = paragraph.speaker = paragraph.speaker or (speaker if goes_on else None)
