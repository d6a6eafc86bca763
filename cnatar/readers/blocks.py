"""Putting a document together from the paragraphs, headings and items that a reader found."""

from collections.abc import Iterable, Sequence
from typing import Any

from cnatar.types.document import Block, Document, Kind

Marked = tuple[Kind, Sequence[tuple[str, Any]]]
"""A block's kind and its runs of text, each with its page or time."""


def assemble(name: str, blocks: Iterable[tuple[Kind, str]]) -> Document:
    """White space becomes single spaces within a block, and a blank line between blocks."""
    text, spans, _ = lay_out((kind, [(" ".join(text.split()), None)]) for kind, text in blocks)
    return Document(name, text, spans)


def lay_out(blocks: Iterable[Marked]) -> tuple[str, tuple[Block, ...], tuple[tuple[int, Any], ...]]:
    """The text, its blocks, and (offset, mark) wherever the mark changes. Runs are joined as they are."""
    parts: list[str] = []
    spans: list[Block] = []
    marks: list[tuple[int, Any]] = []
    for kind, runs in blocks:
        start = end = spans[-1].end + 2 if spans else 0
        for text, mark in runs:
            if text and (not marks or marks[-1][1] != mark):
                marks.append((end, mark))
            end += len(text)
        if end > start:
            parts.append("".join(text for text, _ in runs))
            spans.append(Block(start, end, kind))
    return "\n\n".join(parts), tuple(spans), tuple(marks)


def is_prose_cell(text: str) -> bool:
    """Tables hold data, which is left out, but they also lay out whole pages and hold sentences."""
    return len(text.split()) >= 8 or (len(text.split()) >= 4 and text.rstrip().endswith((".", "?", "!")))
