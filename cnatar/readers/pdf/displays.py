"""Lines that stand apart from the running text: code, display formulas and footnotes."""

import re
from collections.abc import Iterator
from itertools import groupby

from cnatar.readers.pdf.breaks import CAPTION, Breaks, is_item
from cnatar.readers.pdf.lines import Line, is_raised, is_wordy
from cnatar.readers.pdf.numbering import heading_number
from cnatar.readers.pdf.passage import Passage

_OPERATOR = re.compile(r"[=<>≤≥≈≠≡∝∼∈∑∏∫√→←⇒±×−]")
_NAME = re.compile(r"\(?[^\W\d_]?[a-zß-ÿа-я-]{2,}[.,;:)]?|[A-Z]{4,}[.,;:]?")
_IDEOGRAPHS = re.compile("[\u3040-\u9fff]{4}")
FOOTNOTE = re.compile(r"(\d{1,3}|[*∗†‡§¶⋆]+)\.? ?(?=\D)")


def with_displays(items: list[Line | Passage], breaks: Breaks, size: float) -> Iterator[Line | Passage]:
    """The items, with the lines of each code block and each formula replaced by a passage of kind `code`."""
    start = 0
    while start < len(items):
        first, before, end = items[start], items[start - 1] if start else None, start + 1
        if isinstance(first, Passage):
            yield first
        else:
            code = first.code and first.size < 1.15 * size and not _is_numbered(first)
            within = isinstance(before, Line) and _runs_on(before, first, breaks)
            shown = [first] if (code or _is_formula(first)) and not within else []
            while shown and end < len(items) and isinstance(line := items[end], Line):
                if not (_is_more_code(shown[-1], line, size) if code else _is_more_formula(shown[-1], line)):
                    break
                shown.append(line)
                end += 1
            following = items[end] if end < len(items) else None
            opens = len(shown) == 1 and isinstance(following, Line) and _runs_on(first, following, breaks)
            if not shown or opens or _is_typed_prose(shown):
                yield from shown or [first]
            else:
                yield Passage(
                    shown,
                    "code",
                    aside=first.size < 0.75 * size or (not code and len(shown) == 1 and len(first.text) < 8),
                )
        start = end


def _runs_on(above: Line, below: Line, breaks: Breaks) -> bool:
    """Whether one paragraph holds both."""
    close = above.above(below) and not breaks.apart(above, below) and abs(below.left - above.left) < 2.5 * above.size
    return close and len(above.words) > 4 and not above.ended and not breaks.short(above, below)


def _is_more_code(last: Line, line: Line, size: float) -> bool:
    """A comment or a placeholder may be in another font."""
    if line.size > 1.15 * size or _is_numbered(line):
        return False
    if line.y - last.y > 1.9 * line.size and line.text[0].isupper() and is_wordy(line.text, 7):
        return False  # Prose may be typed too.
    close = last.above(line) and line.y - last.y < 1.3 * max(line.size, last.size)
    commented = close and line.words[0].font.listing and (line.left >= last.left - 1 or not is_wordy(line.text))
    return (line.code and abs(line.size - last.size) < 1.5) or commented


def _is_numbered(line: Line) -> bool:
    return not line.words[0].font.listing and bool(is_item(line) or heading_number(line.text))


def _is_typed_prose(lines: list[Line]) -> bool:
    text = " ".join(line.text for line in lines)
    return lines[0].code and text[0].isupper() and text.endswith(".") and is_wordy(text, 8)


def _is_formula(line: Line) -> bool:
    symbolic = _OPERATOR.search(line.text) or any(word.font.maths for word in line.words)
    numbered = is_item(line) or (line.bold and heading_number(line.text))
    return bool(symbolic) and not numbered and _is_wordless(line)


def _is_more_formula(last: Line, line: Line) -> bool:
    """Such as the lower half of a fraction."""
    close = last.above(line) and line.y - last.y < 2.5 * max(line.size, last.size)
    return close and not line.code and not line.bold and not is_item(line) and _is_wordless(line)


def _is_wordless(line: Line) -> bool:
    names = [word for word in line.words if not word.font.maths and _NAME.fullmatch(word.text)]
    opens = bool(names) and names[0] is line.words[0] and not names[0].font.italic  # As "where x = 1" does.
    return len(names) <= min(3, 0.25 * len(line.words)) and not opens and not _IDEOGRAPHS.search(line.text)


def footnotes(lines: list[Line], size: float) -> set[Line]:
    """Small type at the foot of a column, from the first footnote's mark on. On a first page it needs no mark."""
    found: set[Line] = set()
    for _, group in groupby(lines, lambda line: (line.page, line.column)):
        column = list(group)
        start = len(column)
        while start and (column[start - 1].size < 0.95 * size or column[start - 1].text.isdecimal()):
            start -= 1
        for place in range(start, len(column)):
            line = column[place]
            low = line.y > 0.5 * line.words[0].frame.height
            gap = place == 0 or line.y - column[place - 1].y > 1.4 * line.size
            under_body = place == start > 0 and not column[place - 1].bold and column[place - 1].size < 1.05 * size
            plain = not line.code and not line.bold and not CAPTION.match(line.text)
            marked = FOOTNOTE.match(line.text) and (is_raised(line.words[0], line) or (plain and under_body))
            imprint = line.page == 1 and plain and place and line.y - column[place - 1].y > 2 * line.size
            if low and gap and (marked or (imprint and column[-1].y > 0.8 * line.words[0].frame.height)):
                found.update(column[place:])
                break
    return found
