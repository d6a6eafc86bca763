"""Lines in reading order to paragraphs, items, captions, footnotes, code and rows. Headings are told later."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from cnatar.readers.pdf.breaks import CAPTION, Breaks, is_item, same_type
from cnatar.readers.pdf.contents import has_leaders
from cnatar.readers.pdf.displays import FOOTNOTE, footnotes, with_displays
from cnatar.readers.pdf.lines import SIDEWAYS, Line, is_raised, is_wordy, line_of
from cnatar.readers.pdf.numbering import BULLET, heading_number, item_marker
from cnatar.readers.pdf.passage import Passage
from cnatar.readers.pdf.tables import with_tables

_INTERRUPTIONS = 150  # Footnotes, rows and labels that may stand between the halves of a paragraph.
_PANEL = re.compile(r"\([a-h]\)")
_WORDS = re.compile(r"[^\W\d_]{4}|[a-z]{2}|[^\0-\u2e80]|\w[.?!]$")
_ABSTRACT = re.compile(r"(Abstract|ABSTRACT) ?(?:[—–.:]|--) ?(?=[A-Z])")
_KEYWORDS = re.compile(
    r"(?i)(additional )?(key ?words( and phrases)?|index terms|ccs concepts|jel (codes|classification)) ?([:.—–]|$)"
)


def paragraphs(lines: list[Line], headings: dict[Line, Passage], breaks: Breaks, size: float) -> list[Passage]:
    """`headings` has the first line of each one that is known already. `size` is that of the body text."""
    notes = footnotes(lines, size)
    passages: list[Passage] = []
    group: list[Line] = []
    for item in _items(lines, headings, notes, breaks, size):
        if isinstance(item, Passage):
            passages.append(item)
            group = []
        elif item in notes:
            if group and group[0] in notes and group[0].above(item) and not _opens_footnote(item, group[-1]):
                group.append(item)
            else:
                passages.append(_footnote(group := [item]))
        elif has_leaders(item):
            passages.append(Passage([item], furniture=True))
            group = []
        elif group and group[0] not in notes and not breaks.between(group, item):
            group.append(item)
        else:
            heading, item = _run_in(item)
            passages += [heading] if heading else []
            passages.append(Passage(group := [item]))
    for before, passage in zip([None, *passages], passages, strict=False):
        if passage.kind == "prose":
            _classify(passage, before, size)
    _mark_panels(passages)
    return passages


def rejoined(passages: list[Passage], breaks: Breaks) -> list[Passage]:
    """A paragraph goes on over the end of a column or page, past any footnote or figure between."""
    kept: list[Passage] = []
    for passage in passages:
        if passage.kind == "prose" and not passage.aside and (earlier := _interrupted(kept, passage, breaks)):
            earlier.lines.extend(passage.lines)
        else:
            kept.append(passage)
    return kept


def mark_items(passages: list[Passage], breaks: Breaks) -> None:
    """Give each paragraph that opens with a bullet or number its kind, marker and depth."""
    indents: list[float] = []
    for passage in passages:
        first = passage.lines[0]
        match = item_marker(first)
        if passage.kind == "prose" and match and match.end() < len(passage.text):
            indent = breaks.indent(first)
            indents = [outer for outer in indents if outer < indent - 0.8] + [indent]
            passage.kind, passage.skip, passage.level = "item", match.end(), len(indents)
            passage.marker = match[1] if match.lastindex else ""
        elif passage.kind == "heading" or (
            passage.kind == "prose" and indents and breaks.indent(first) < indents[0] + 0.5
        ):
            indents = []


def _items(
    lines: list[Line], headings: dict[Line, Passage], notes: set[Line], breaks: Breaks, size: float
) -> Iterator[Line | Passage]:
    taken = {line for heading in headings.values() for line in heading.lines}
    stretch: list[Line] = []
    for line in [*lines, None]:
        if line and line not in taken and line not in notes:
            stretch.append(line)
            continue
        yield from with_displays(list(with_tables(stretch, size)), breaks, size)
        stretch = []
        if line and (line in headings or line in notes):
            yield headings.get(line, line)


def _opens_footnote(line: Line, last: Line) -> bool:
    return bool(FOOTNOTE.match(line.text)) and (is_raised(line.words[0], line) or last.ended)


def _footnote(lines: list[Line]) -> Passage:
    mark = FOOTNOTE.match(lines[0].text)
    return Passage(lines, "caption", marker=mark[1] if mark else "", skip=mark.end() if mark else 0, aside=True)


def _run_in(line: Line) -> tuple[Passage | None, Line]:
    """The heading that opens a paragraph's first line, if one does, and the rest of the line."""
    if named := _ABSTRACT.match(line.text):
        return _abstract(line, named)
    words, number = line.words, heading_number(line.text)
    numbered = number is not None and len(number.parts) > 1 and number.marker == words[0].text
    first = next((word for word in words[numbered:] if not word.font.maths), words[0])
    opens = numbered or (first is words[0] and first.text[0].isupper() and not is_item(line))
    if not opens or first.font.listing or not (first.font.bold or (numbered and first.font.italic)):
        return None, line
    others = (place for place, word in enumerate(words) if word.font is not first.font and not word.font.maths)
    end = next((place for place in others if place >= numbered and words[place].text[0].isalpha()), 0)
    if not end or words[end].font.bold or not words[end].text[0].isupper():
        return None, line
    head, rest = (replace(line_of(part), column=line.column) for part in (words[:end], words[end:]))
    set_off = head.text.endswith(".") or (rest.left - head.right > 0.75 * line.size and not head.text.endswith(":"))
    if not set_off or CAPTION.match(head.text + " ") or _KEYWORDS.match(head.text) or not is_wordy(rest.text, 2):
        return None, line
    return Passage([head], "heading", run_in=True), replace(rest, left=line.left)


def _abstract(line: Line, named: re.Match[str]) -> tuple[Passage, Line]:
    """Its dash may touch both words, and its type may be that of the text."""
    first, rest, left = line.words[0], [], named.end()
    for word in line.words:
        rest += [replace(word, text=word.text[max(left, 0) :])] if left < len(word.text) else []
        left -= len(word.text) + 1
    head = replace(line, words=[replace(first, text=named[1])], text=named[1], parts=[])
    return Passage([head], "heading", run_in=True), replace(line, words=rest, text=line.text[named.end() :], parts=[])


def _classify(passage: Passage, before: Passage | None, size: float) -> None:
    first, text = passage.lines[0], passage.text
    if CAPTION.match(first.text):
        passage.kind, passage.aside = "caption", True
    elif first.column >= SIDEWAYS or (first.spread and len(passage.lines) == 1 and not first.ended):
        passage.aside = True
    elif ((match := _KEYWORDS.match(text)) and match.end() < len(text)) or (
        before and _KEYWORDS.fullmatch(before.text) and len(passage.lines) <= 4
    ):
        passage.furniture = True
    elif (len(text) < 30 and not _WORDS.search(text) and not first.bold) or (
        first.size < 0.85 * size and not is_wordy(text) and not text.endswith(".")
    ):
        passage.furniture = passage.aside = True  # The labels in a figure.


def _mark_panels(passages: list[Passage]) -> None:
    """The names of a figure's panels, such as "(a) Before", stand just over its caption."""
    captions: dict[int, list[float]] = defaultdict(list)
    for passage in passages:
        if CAPTION.match(passage.lines[0].text):
            captions[passage.page].append(passage.lines[0].y)
    for passage in passages:
        line = passage.lines[-1]
        named = passage.kind == "prose" and _PANEL.match(passage.lines[0].text) and not line.ended
        if named and any(0 < y - line.y < 4 * line.size for y in captions[line.page]):
            passage.kind, passage.aside = "caption", True


def _interrupted(passages: list[Passage], rest: Passage, breaks: Breaks) -> Passage | None:
    """The unfinished paragraph that this one carries on."""
    line = rest.lines[0]
    if rest.furniture or BULLET.match(line.text):
        return None
    for passage in passages[: -_INTERRUPTIONS - 1 : -1]:
        last = passage.lines[-1]
        if passage.aside:
            continue
        if passage.kind == "prose" and same_type(last, line) and abs(last.size - line.size) < 0.5:
            unfinished = not last.ended and not passage.furniture and not breaks.short(last, line)
            listed = is_item(line) and (is_item(passage.lines[0]) or last.above(line))
            turns = not last.above(line) and (is_wordy(rest.text, 3) or rest.lines[-1].ended)
            if unfinished and not listed and (line.text[0].islower() or turns):
                return passage
            if last.above(line) or len(passage.lines) > 1 or last.ended:
                return None
        elif passage.kind == "heading" or (passage.kind == "code" and passages[-1] is passage):
            return None
    return None
