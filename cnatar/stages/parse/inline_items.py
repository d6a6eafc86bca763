"""Lists that are run into one paragraph: "The terms: 1. Pay now. 2. Leave by ten." """

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from cnatar.lexicons.tables import structure_words
from cnatar.stages.parse.numbering import Number, read_number
from cnatar.types.document import Block

_ANY = re.compile(r"[•⁃]|[.)](?<=[\s(]\w[.)])|[.)](?<=[\s(⁃]\d\d[.)])")  # Quick to find, and in every list.
_MARKER = re.compile(r"(?<!\S)(?:(?:[•⁃] ?)?(?P<number>\(?(?:\d{1,2}|[a-z])(?:\.?\)|\.))|•)\s+(?=[\"“]?[^\W\d_a-z])")


def with_inline_items(text: str, blocks: Sequence[Block]) -> Iterator[Block]:
    for block, after in pairwise([*blocks, None]):
        assert block
        if block.kind not in ("prose", "item") or not _ANY.search(text, block.start, block.end):
            yield block
            continue
        start, piece = block.start, block
        for match in _markers(text, block, after):
            if match.start() > start:
                yield replace(piece, start=start, end=match.start())
            start, piece = (
                match.end(),
                replace(block, kind="item", level=block.level or 1, marker=match["number"] or ""),
            )
        yield replace(piece, start=start)


def _markers(text: str, block: Block, after: Block | None) -> list[re.Match[str]]:
    """Bullets, and numbers that count up from the start of the block or of a sentence. One alone is no list."""
    bullets: list[re.Match[str]] = []
    counted: list[re.Match[str]] = []
    last: Number | None = read_number(block.marker)
    for match in _MARKER.finditer(text, block.start, block.end):
        if not (number := read_number(match["number"] or "")):
            bullets.append(match)
            continue
        before = text[max(block.start, match.start() - 20) : match.start()].split()
        word = before[-1] if before else ":"
        closed = word[-1] in ".:!?" and word.rstrip(".").lower() not in structure_words("numbered")
        # "1. Turn to page 2. Then stop." has one item, and so has any line whose sibling is on the next.
        free = word.isalpha() and word.lower() not in structure_words("open") | structure_words("numbered")
        if number.follows(last) and (closed or free) and not (after and after.marker == number.text):
            counted.append(match)
            last = number
        elif closed and len(counted) < 2 and not block.marker and (number.path == (1,) or not before):
            counted, last = [match], number
    return sorted(bullets + counted * (len(counted) + bool(block.marker) > 1), key=lambda match: match.start())
