"""Lines in reading order to paragraphs, headings, items and captions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from cnatar.readers.pdf.glyphs import Line
from cnatar.types.document import Kind

_ENDED = re.compile(r"[.?!:。][\"”’')\]]*\d{0,2}$")
_BULLET = re.compile(r"[•◦▪▫■□●○‣⁃∙·►]")
_MARKER = re.compile(r"([-–*]|\(?(\d{1,2}|[a-z]|[ivx]{2,4})[.)]|\[\d+\]) ")
_CAPTION = re.compile(r"(?i)(figure|fig\.|table) ?[\dIVX][\dIVX.-]*([:.] | [–—-] |$)")
_CONTENTS = re.compile(r"(\. ?){5} *[\divx]+$")
_INTERRUPTIONS = 12  # Footnotes and captions that may stand between the halves of a paragraph.


def paragraphs(lines: list[Line], size: float) -> Iterator[tuple[Kind, list[Line]]]:
    """`size` is that of the body text. A paragraph goes on over the end of a column or page."""
    lines = [line for line in lines if not _CONTENTS.search(line.text)]
    breaks = _Breaks(lines)
    groups: list[list[Line]] = []
    for line in lines:
        if groups and not breaks.between(groups[-1], line):
            groups[-1].append(line)
        else:
            groups.append([line])
    blocks: list[tuple[Kind, list[Line]]] = []
    for group in groups:
        kind = _kind(group, size)
        if kind == "prose" and (earlier := _interrupted(blocks, group[0], breaks)):
            earlier.extend(group)
        else:
            blocks.append((kind, group))
    return iter(blocks)


class _Breaks:
    """Knows the document's line spacing, and where each column's lines end."""

    def __init__(self, lines: list[Line]) -> None:
        steps: dict[float, Counter[int]] = defaultdict(Counter)
        for above, below in pairwise(lines):
            if _stacked(above, below) and above.size == below.size and not _ENDED.search(above.text):
                steps[above.size][round(below.y - above.y)] += 2 if below.text[0].islower() else 1
        self._leading = {size: min(counts.most_common(1)[0][0], 3 * size) for size, counts in steps.items()}
        ends: dict[tuple[int, int], list[float]] = defaultdict(list)
        for line in lines:
            ends[line.page, line.column].append(line.right)
        self._margins = {column: _margin(rights) for column, rights in ends.items()}

    def between(self, group: list[Line], line: Line) -> bool:
        last = group[-1]
        if not _same_type(last, line) or last.tabular or line.tabular or _BULLET.match(line.text):
            return True
        ended, goes_on = bool(_ENDED.search(last.text)), line.text[0].islower() and not _MARKER.match(line.text)
        if last.face != line.face and not goes_on and (ended or self.short(last, line)):
            return True
        if not _stacked(last, line):
            return not goes_on and (self.short(last, line) or bool(_CAPTION.match(line.text)) or ended)
        if line.y - last.y > 1.2 * self._leading.get(last.size, 1.35 * last.size) + 0.5:
            return True
        if goes_on:
            return self.short(last, line, slack=0.5)
        indented = line.left - last.left > 0.7 * line.size and (len(group) > 1 or not _is_item(last))
        listed = _MARKER.match(line.text) and (ended or _is_item(group[0]))
        centred = line.size > 12 and abs(line.left + line.right - last.left - last.right) < 3 and not ended
        return bool(listed) or (ended and indented) or (self.short(last, line) and not centred)

    def short(self, line: Line, following: Line, slack: float = 0.2) -> bool:
        """Whether the next word would easily have fitted, so that the line was ended on purpose."""
        word = (following.right - following.left) * len(following.text.split()[0]) / len(following.text)
        margin, justified = self._margins[line.page, line.column]
        if justified and _ENDED.search(line.text):
            return margin - line.right > 0.5 * line.size
        spare = (margin - line.left) * (slack / 4 if _ENDED.search(line.text) else slack)
        return margin - line.right > word + line.size + spare and not line.text.endswith(("-", ","))


def _margin(rights: list[float]) -> tuple[float, bool]:
    """Where a column's lines end, and whether most of them end just there."""
    middle = sorted(rights)[2 * len(rights) // 3]
    justified = sum(abs(right - middle) < 0.5 for right in rights) >= max(4, 0.4 * len(rights))
    return middle if justified else max(rights), justified


def _stacked(above: Line, below: Line) -> bool:
    return (above.page, above.column) == (below.page, below.column)


def _same_type(a: Line, b: Line) -> bool:
    """A line that is mostly code or small capitals is a little smaller, but still carries the sentence on."""
    ratio = max(a.size, b.size) / min(a.size, b.size)
    return ratio < 1.06 or (ratio < 1.3 and _stacked(a, b) and not _ENDED.search(a.text) and b.text[0].islower())


def _is_item(line: Line) -> bool:
    return bool(_BULLET.match(line.text) or _MARKER.match(line.text))


def _kind(group: list[Line], size: float) -> Kind:
    first, last = group[0], group[-1]
    if _CAPTION.match(first.text) or first.tabular:
        return "caption"
    stands_out = first.size > 1.12 * size or all(line.face == "bold" or line.text.isupper() for line in group)
    if stands_out and len(group) <= 3 and not (last.text.endswith(".") and len(first.text.split()) > 3):
        return "heading"
    return "item" if _is_item(first) else "prose"


def _interrupted(blocks: list[tuple[Kind, list[Line]]], line: Line, breaks: _Breaks) -> list[Line] | None:
    """The unfinished paragraph that this line carries on, from before a footnote or a figure."""
    for kind, group in reversed(blocks[-_INTERRUPTIONS:]):
        last = group[-1]
        if kind in ("prose", "item") and _same_type(last, line) and abs(last.size - line.size) < 0.5:
            unfinished = not _ENDED.search(last.text) and not breaks.short(last, line)
            return group if unfinished and (line.text[0].islower() or not _stacked(last, line)) else None
        if kind == "heading" and last.size >= line.size:
            return None
    return None
