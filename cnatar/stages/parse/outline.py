"""From a document's blocks to its sentences, each with its place in the document's structure."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from cnatar.readers import captions
from cnatar.stages.parse.blocks import text_blocks, with_typed_numbers
from cnatar.stages.parse.numbering import Number, read_number
from cnatar.stages.parse.pages import without_running_lines
from cnatar.types.analysis import Sentence
from cnatar.types.document import Block, Document

UNRANKED = ("code", "row")
_UNKNOWN_LEVEL = 99  # A heading whose level is unknown lies under all those whose level is known.


def structured(document: Document) -> tuple[Document, Sequence[Block]]:
    """The document with its title and without its running lines, and its blocks. No offset changes."""
    document = captions.in_place(document)
    if document.blocks is not None:
        return document, with_typed_numbers(document.text, document.blocks)
    if document.sentences is None:
        document = without_running_lines(document)
    blocks = text_blocks(document.text)
    title = next((block for block in blocks if block.kind == "heading" and not block.level), None)
    if title and not document.title:
        document = replace(document, title=collapsed(document.text[title.start : title.end]))
    return document, blocks


def sentences_of(
    document: Document, blocks: Sequence[Block], split: Callable[[Block], Iterable[tuple[int, int]]]
) -> tuple[list[Sentence], list[Sentence]]:
    """The sentences, and the code blocks and rows."""
    text = document.text
    spans = [[(block.start, block.end)] if block.kind in UNRANKED else list(split(block)) for block in blocks]
    filled = [block for block, found in zip(blocks, spans, strict=True) if found]
    places = zip(filled, filter(None, spans), _sections(document, filled), _lead_ins(filled), strict=True)
    sentences: list[Sentence] = []
    unranked: list[Sentence] = []
    for paragraph, (block, found, section, lead_in) in enumerate(places):
        home, tidy = (unranked, str) if block.kind in UNRANKED else (sentences, collapsed)
        home += [_sentence(tidy(text[a:b]), a, b, paragraph, block, section, lead_in) for a, b in found]
    return sentences, unranked


def given_sentences(document: Document, blocks: Sequence[Block]) -> list[Sentence]:
    """The caller's own sentences, each in the block where it ends. Their text is never changed."""
    blocks = blocks or [Block(0, len(document.text))]
    starts = [block.start for block in blocks]
    sections, lead_ins = list(_sections(document, blocks)), list(_lead_ins(blocks))
    sentences = []
    for start, end in document.sentences or ():
        paragraph = max(0, bisect_right(starts, max(start, end - 1)) - 1)
        block = blocks[paragraph]
        # A mail that was flattened into one line may open with a quotation and go on in the author's own words.
        if block.kind in UNRANKED or (block.kind == "quote" and start > block.start):
            block = replace(block, kind="prose")
        if start < block.start:  # It holds its own number.
            block = replace(block, marker="")
        text = collapsed(document.text[start:end])
        sentences.append(_sentence(text, start, end, paragraph, block, sections[paragraph], lead_ins[paragraph]))
    return sentences


def collapsed(text: str) -> str:
    return " ".join(text.split())


def _sentence(
    text: str, start: int, end: int, paragraph: int, block: Block, section: tuple[str, ...], lead_in: int | None
) -> Sentence:
    return Sentence(
        text,
        start,
        end,
        paragraph,
        block.kind,
        section=section,
        level=block.level,
        marker=block.marker,
        speaker=block.speaker,
        furniture=block.furniture,
        lead_in=lead_in,
    )


def _sections(document: Document, blocks: Sequence[Block]) -> Iterator[tuple[str, ...]]:
    stack: list[tuple[int, Number | None, str]] = []  # The open headings, with their levels and names.
    item, titled = None, False
    for block in blocks:
        number = read_number(block.marker) if block.marker else None
        # Clause 7.3 has no heading, and is still no part of "7.2 Late fees". The third item of a list is.
        if number and (number.decimal or not (block.kind == "heading" or number.follows(item))):
            del stack[next((place for place, (_, own, _) in enumerate(stack) if _ends(number, own)), len(stack)) :]
        if block.kind != "heading":
            item = number or item
        else:
            name, item = collapsed(f"{block.marker} {document.text[block.start : block.end]}"), None
            if not titled and (name == document.title or (document.blocks is None and not block.level)):
                stack, titled = [], True
            else:
                level = block.level or _UNKNOWN_LEVEL
                name = name if name[-3:-2] == "." else name.rstrip(".:")
                stack = [*(heading for heading in stack if heading[0] < level), (level, number, name)]
        yield tuple(name for _, _, name in stack)


def _ends(clause: Number, heading: Number | None) -> bool:
    if heading is None:
        return False
    if clause.decimal and (heading.decimal or heading.style == "1."):
        return clause.path > heading.path and clause.path[: len(heading.path)] != heading.path
    return clause.follows(heading)


def _lead_ins(blocks: Sequence[Block]) -> Iterator[int | None]:
    """An item is led into by its parent item or the prose above its list, and code or a row by whatever is above."""
    above: list[tuple[int, int]] = []  # (level, paragraph), outermost first.
    for paragraph, block in enumerate(blocks):
        if block.kind == "item":
            above = [entry for entry in above if entry[0] < max(block.level, 1)]
        yield above[-1][1] if above and block.kind in ("item", *UNRANKED) else None
        if block.kind == "item":
            above.append((max(block.level, 1), paragraph))
        elif block.kind not in UNRANKED:
            above = [] if block.kind == "heading" or block.furniture else [(0, paragraph)]
