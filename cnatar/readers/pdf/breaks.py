"""Where one paragraph ends and the next begins."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from cnatar.readers.pdf.lines import Line
from cnatar.readers.pdf.numbering import BULLET, ITEM, heading_number, item_marker

CAPTION = re.compile(
    r"(?i)(figure|fig\.|table|listing|abbildung|tabelle|tableau|figura|tabla)"
    r" ?[A-Z]?\.?[\dIVX][\dIVX.-]*([:.] | [–—|-] | (?-i:[A-Z][a-z])|:?$)"
)


class Breaks:
    """Knows the document's line spacing, and where each column's lines begin and end."""

    def __init__(self, lines: list[Line]) -> None:
        steps: dict[float, Counter[int]] = defaultdict(Counter)
        for above, below in pairwise(lines):
            if above.above(below) and above.size == below.size and not above.ended and not above.code:
                steps[above.size][round(below.y - above.y)] += 2 if below.text[0].islower() else 1
        self._leading = {size: min(counts.most_common(1)[0][0], 3 * size) for size, counts in steps.items()}
        columns: dict[tuple[int, int], list[Line]] = defaultdict(list)
        for line in lines:
            columns[line.page, line.column].append(line)
        self._margins = {key: _margin([line.right for line in found]) for key, found in columns.items()}
        self._lefts = {key: sorted(line.left for line in found)[len(found) // 8] for key, found in columns.items()}

    def between(self, group: list[Line], line: Line) -> bool:
        """Whether a line begins a new paragraph after the lines of `group`."""
        last = group[-1]
        if (last.spread or line.spread) and not (last.above(line) and line.text[0].islower()):
            return True
        if not same_type(last, line) or (BULLET.match(line.text) and line.text[0] not in "-–*"):
            return True
        goes_on = line.text[0].islower() and not ITEM.match(line.text)
        changes = last.bold != line.bold and not goes_on and not CAPTION.match(group[0].text)
        if changes and (last.ended or self.short(last, line) or (last.bold and len(group) == 1)):
            return True
        if last.bold and line.bold and (number := heading_number(line.text)) and len(number.parts) > 1:
            return True
        if CAPTION.match(group[0].text) and not (last.page == line.page and 0 < line.y - last.y < 2.2 * last.size):
            return True  # The text under a figure may begin in mid-sentence.
        if not last.above(line):
            opens = is_item(line) or bool(CAPTION.match(line.text))
            return not goes_on and (opens or last.ended or self.short(last, line))
        if self.apart(last, line):
            return True
        if goes_on:
            return self.short(last, line, slack=0.5) and not (last.bold and line.bold)
        if is_item(line) and (last.ended or (is_item(group[0]) and line.left < group[0].left + line.size)):
            return True
        shift = (line.left - last.left) / line.size
        indented = shift > 0.7 and (len(group) > 1 or not is_item(last))
        outdented = shift < -0.7 and len(group) > 1
        return ((last.ended and (indented or outdented)) or self.short(last, line)) and not _wraps_heading(last, line)

    def apart(self, above: Line, below: Line) -> bool:
        """Whether more than the usual space lies between two lines of a column."""
        leading = self._leading.get(above.size, 1.35 * above.size)
        return (
            below.y - above.y > 1.2 * (min(leading, 1.5 * above.size) if above.bold and below.bold else leading) + 0.5
        )

    def short(self, line: Line, following: Line, slack: float = 0.2) -> bool:
        """Whether the next word would easily have fitted, so that the line was ended on purpose."""
        word = following.words[0].right - following.left if len(following.words) > 1 or following.text.isascii() else 0
        margin, justified = self._margins[line.page, line.column]
        if justified and line.ended:
            return margin - line.right > 0.5 * line.size
        spare = (margin - line.left) * (slack / 4 if line.ended else slack)
        return margin - line.right > word + line.size + spare and not line.text.endswith(("-", ","))

    def indent(self, line: Line) -> float:
        """From its column's left edge, in ems."""
        return (line.left - self._lefts[line.page, line.column]) / line.size


def same_type(a: Line, b: Line) -> bool:
    """A line that is mostly code or small capitals is a little smaller, but still carries the sentence on."""
    ratio = max(a.size, b.size) / min(a.size, b.size)
    carries_on = a.above(b) and not a.ended and (b.text[0].islower() or a.font.listing or b.font.listing)
    return ratio < 1.06 or (ratio < 1.3 and carries_on and a.bold == b.bold)


def _wraps_heading(last: Line, line: Line) -> bool:
    """The lines of a title or a heading may be ended early, for their looks."""
    if line.size > 13:
        return not last.ended or last.text.endswith(":")
    centred = abs(line.left + line.right - last.left - last.right) < 3 and abs(line.left - last.left) > 1
    return (line.size > 12 or line.bold) and not last.ended and (centred or line.left > last.left + 1)


def is_item(line: Line) -> bool:
    return bool(item_marker(line))


def _margin(rights: list[float]) -> tuple[float, bool]:
    """Where a column's lines end, and whether most of them end just there."""
    middle = sorted(rights)[2 * len(rights) // 3]
    justified = sum(abs(right - middle) < 0.5 for right in rights) >= max(4, 0.4 * len(rights))
    return middle if justified else max(rights), justified
