"""The paragraphs, headings and list items of plain text, told from its lines."""

import re
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from cnatar.types.document import Block, Kind

WIDEST_WRAP = 140  # A longer line is a paragraph, not a wrapped line.

_LINE = re.compile(r"[^\r\n\f\v\x85\u2028\u2029]+")
_QUOTE = re.compile(r"(?:(?:>|&gt;)\s*)+")
_MARKER = re.compile(r"[-*+–—]\s+|[•◦▪‣●■·]\s*|#{1,6}\s+|\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{2,4})[.)]\s+")
_CAPTION = re.compile(
    r"(?:(?:Figure|Fig\.|Table|Plate|Abbildung|Abb\.|Tabelle) [A-Z]?\d+(?:\.\d+)*(?:[:.]| [-–—])"
    r"|(?:Photo|Image|Picture|Caption|Credit|Source|Foto|Bild)(?: credit)?:)\s",
    re.IGNORECASE,
)
_CLOSED = re.compile(r"[.!?:…。！？][\"'”’“»«)\]*_\s]*(?:\[\d+\])*$")
_OPEN = re.compile(
    r"(?:[,(]|\w-|\b(?:a|an|the|of|in|on|at|to|for|from|by|with|and|or|but|that|as|is|was|were|are|its|his|their"
    r"|der|die|das|den|dem|des|und|von|im|Mr\.|Mrs\.|Ms\.|Dr\.))$"
)
_LOWER_CASE_WORD = re.compile(r"[(\"“]?([^\W\d_][^\W\d_'’-]*)(?:['’-]\w+)*[,.;:!?)\"”]*(?:\s|$)")


@dataclass(frozen=True, slots=True)
class _Line:
    text: str
    start: int
    quoted: bool
    after_blank: bool

    @property
    def closed(self) -> bool:
        return bool(_CLOSED.search(self.text[-24:]))

    @property
    def open(self) -> bool:
        """Whether no sentence or heading could end as this line does."""
        return bool(_OPEN.search(self.text[-12:]))

    @property
    def starts_low(self) -> bool:
        word = _LOWER_CASE_WORD.match(self.text)
        return word is not None and word[1].islower() and not _MARKER.match(self.text)


def text_blocks(text: str) -> list[Block]:
    lines = list(_lines(text))
    broken = [len(a.text) for a, b in pairwise(lines) if not a.closed and (b.starts_low or a.open)]
    width = statistics.median(narrow) if (narrow := [length for length in broken if length <= WIDEST_WRAP]) else None
    groups: list[list[_Line]] = []
    for line in lines:
        if groups and _continues(groups[-1], line, width):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [_block(group) for group in groups]


def _lines(text: str) -> Iterator[_Line]:
    end = 0
    for match in _LINE.finditer(text):
        line = match[0].lstrip()
        line = line[quote.end() :] if (quote := _QUOTE.match(line)) else line
        if any(map(str.isalnum, line)):  # A rule of dashes parts paragraphs as a blank line does.
            gap = text[end : match.start()].replace("\r\n", "\n")
            yield _Line(line.rstrip(), match.end() - len(line), bool(quote), gap.count("\n") + gap.count("\r") > 1)
            end = match.end()


def _continues(group: list[_Line], line: _Line, width: float | None) -> bool:
    """Whether the break before `line` came from wrapping, and not from the author."""
    last = group[-1]
    if line.quoted != last.quoted or last.text.startswith("# "):
        return False
    word = len(line.text.split(maxsplit=1)[0])
    full = width is not None and len(last.text) + 1 + word >= 0.9 * width and len(last.text) <= 1.4 * width
    if line.after_blank:  # Double spacing, or a page break, within a sentence.
        return not last.closed and line.starts_low and (last.open or (len(last.text) >= 40 and not _is_title(last)))
    if _MARKER.match(line.text) or _CAPTION.match(line.text):
        return last.open and full and not _MARKER.match(group[0].text)
    if last.open:
        return line.starts_low or len(last.text) >= 25  # "Dear Sam," stands alone.
    if line.starts_low and not last.closed:
        return len(last.text) >= 0.5 * (width or 0) and not (len(group) == 1 and _is_title(last) and not full)
    return full and not (len(group) == 1 and _is_title(last))


def _is_title(line: _Line) -> bool:
    long_words = [word for word in line.text.split() if len(word) > 3]
    return not line.closed and bool(long_words) and not any(word[0].islower() for word in long_words)


def _block(group: list[_Line]) -> Block:
    first, last = group[0], group[-1]
    marker = _MARKER.match(first.text)
    kind: Kind = "prose"
    if first.quoted:
        kind = "quote"
    elif _CAPTION.match(first.text):
        kind = "caption"
    elif marker:
        kind = "heading" if first.text.startswith("#") else "item"
    elif len(group) == 1 and not first.closed and len(first.text) <= 120 and not first.text[0].islower():
        kind = "heading"
    return Block(first.start + (marker.end() if marker else 0), last.start + len(last.text), kind)
