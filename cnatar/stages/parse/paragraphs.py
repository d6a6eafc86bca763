"""Lines joined into paragraphs, wherever the break came from wrapping and not from the author."""

import re
import statistics
from dataclasses import dataclass
from itertools import pairwise

from cnatar.lexicons.tables import structure_words
from cnatar.readers.speakers import Turn, turns
from cnatar.stages.parse.lines import BULLET, Line
from cnatar.stages.parse.numbering import DIVISIONS, Number, read_number
from cnatar.types.document import Kind

WIDEST_WRAP = 140  # A longer line is a paragraph, not a wrapped line.
FRONT = 3_000  # The characters among which the title may be.
FULL_TITLE = 50  # Characters, which leave no room on a title's line.

CAPTION = re.compile(
    r"(?:(?:Figure|Fig\.|Table|Plate|Abbildung|Abb\.|Tabelle) [A-Z]?\d+(?:\.\d+)*(?:[:.]| [-–—])"
    r"|(?:Photo|Image|Picture|Caption|Credit|Source|Foto|Bild)(?: credit)?:)\s",
    re.IGNORECASE,
)
_MARKED_HEADING = re.compile(r"(?P<hashes>#{1,6})\s+|(?P<signs>={2,6})\s*(?=[^=].*(?P=signs)$)")
_UNDER_A_TITLE = re.compile(r"(?i)^(?:by|von|par|por|version|draft)\b|\b(?:19|20)\d\d\b|@|://")
_LOWER_CASE_WORD = re.compile(r"[(\"“]?([^\W\d_][^\W\d_'’-]*)(?:['’-]\w+)*[,.;:!?)\"”]*(?:\s|$)")


@dataclass(slots=True)
class Paragraph:
    """A block in the making."""

    lines: list[Line]
    start: int
    end: int
    kind: Kind = "prose"
    number: Number | None = None
    speaker: str | None = None
    furniture: bool = False
    level: int = 0
    style: str = ""
    """How a heading is set, or an item marked. Those of one style are siblings."""


def paragraphs_of(lines: list[Line]) -> list[Paragraph]:
    width = _wrap_width(lines)
    paragraphs: list[Paragraph] = []
    numbers: dict[str, Number] = {}  # The latest of each style.
    for line, turn in zip(lines, turns(["" if line.role or line.quoted else line.text for line in lines]), strict=True):
        last = paragraphs[-1] if paragraphs else None
        if last and not turn and (last.start == last.end or _continues(last.lines, line, width, numbers)):
            last.start = line.start if last.start == last.end else last.start  # A name stood alone above it.
            last.lines.append(line)
            last.end = line.end
        else:
            paragraphs.append(_opened(line, turn))
            if number := read_number(line.text):
                numbers[number.style] = number
    return paragraphs


def heading_marks(line: Line) -> re.Match[str] | None:
    """Markdown's or Wikipedia's. An indented "#", or one before a command, is a comment or a prompt."""
    marks = _MARKED_HEADING.match(line.text) if line.indent < 4 else None
    return None if marks and marks["hashes"] == "#" and line.start and line.text[marks.end()].islower() else marks


def is_open(text: str) -> bool:
    """Whether no sentence or heading could end like this."""
    if text.endswith((",", "(", "，", "、")) or (text.endswith("-") and text[-2:-1].isalnum()):
        return True
    word = text[-12:].rpartition(" ")[2]
    lowered = word.endswith(".") or (len(word) > 1 and text.isupper())
    return (word.lower() if lowered else word) in structure_words("open")


def is_title_case(text: str) -> bool:
    words = [word for word in text.split() if len(word) > 3 and word not in structure_words("minor")]
    return not text.islower() and not any(word[0].islower() and word not in structure_words("open") for word in words)


def _opened(line: Line, turn: Turn | None) -> Paragraph:
    kind: Kind = "code" if line.role == "code" else "quote" if line.quoted else "prose"
    speaker, start = turn or (None, 0)
    return Paragraph([line], line.start + start, line.end, kind, speaker=speaker, furniture=line.role == "furniture")


def _wrap_width(lines: list[Line]) -> float | None:
    broken = [
        len(a.text)
        for a, b in pairwise(lines)
        if not (a.closed or a.role or len(a.text) > WIDEST_WRAP)
        and (_starts_low(b) or is_open(a.text) or _uncased(a, b))
    ]
    return statistics.median(broken) if broken else None


def _uncased(a: Line, b: Line) -> bool:
    """In capitals, or in a script without case, only its length shows that a line was wrapped."""
    least = 45 if a.text.isupper() else 25
    return not b.after_blank and len(a.text) >= least and a.text == a.text.upper() and b.text == b.text.upper()


def _starts_low(line: Line) -> bool:
    word = _LOWER_CASE_WORD.match(line.text)
    return word is not None and word[1].islower() and not read_number(line.text)


def _continues(group: list[Line], line: Line, width: float | None, numbers: dict[str, Number]) -> bool:
    last = group[-1]
    if last.role or line.role:
        return last.role == line.role == "code"
    if line.quoted != last.quoted or last.underline or heading_marks(last):
        return False
    if not any(map(str.isalnum, line.text)):  # Signs have no sentence of their own.
        return True
    length = len(last.text) + (last.indent - line.indent if line.indent < last.indent <= line.indent + 8 else 0)
    word = len(line.text[:40].split(maxsplit=1)[0]) if line.text.isascii() or " " in line.text else 1
    full = width is not None and length + 1 + word >= 0.9 * width and len(last.text) <= 1.4 * width
    if line.after_blank:
        return _continues_after_blank(last, line, full)
    if heading_marks(line) or (line.underline and last.closed):
        return False
    if BULLET.match(line.text) or CAPTION.match(line.text):
        return full and is_open(last.text) and not (BULLET.match(group[0].text) or read_number(group[0].text))
    number = read_number(line.text)
    if number and number.style != "1" and not (number.style in DIVISIONS and len(group) > 1 and full):
        expected = number.follows(numbers.get(number.style)) or (number.path[-1] == 1 and not is_open(last.text))
        if expected or last.closed or (number.text[-1] in ".)" and not full):
            return False
    if line.start <= FRONT and _title_goes_on(group, line):
        return True
    if _in_brackets(last) and line.text.find(")") > line.text.find("(") and not last.closed:
        return True
    if is_open(last.text):
        return _starts_low(line) or len(last.text) >= 25  # "Dear Sam," stands alone.
    title = len(group) == 1 and _is_title(last) and not (last.text.isupper() and line.text.isupper())
    title &= not 0 < last.indent == line.indent  # An indented paragraph may open with a long name.
    if _starts_low(line) and not last.closed:
        return len(last.text) >= 0.5 * (width or 0) and (full or not title)
    hangs = line.indent > group[0].indent and not last.closed and bool(BULLET.match(group[0].text))
    return hangs or (full and not title)


def _title_goes_on(group: list[Line], line: Line) -> bool:
    """A title may be centred over several lines. Its version, its date and a short name under it are no part of it."""
    lines, last = [*group, line], group[-1]
    middles = [2 * one.indent + len(one.text) for one in lines]
    if not 0 < group[0].indent != lines[1].indent or max(middles) - min(middles) > 2:
        return False
    wrapped = (
        last.text.endswith(":") or line.text[0].islower() or len(last.text) >= FULL_TITLE or len(line.text.split()) > 3
    )
    alike = last.text.isupper() == line.text.isupper() and all(is_title_case(one.text) for one in lines)
    return wrapped and alike and not (line.closed or last.text.endswith(".")) and not _UNDER_A_TITLE.search(line.text)


def _continues_after_blank(last: Line, line: Line, full: bool) -> bool:
    """Double spacing, or a page break, within a sentence."""
    if last.closed:  # Only an abbreviation ends a line inside brackets, before a figure.
        return line.text[0].isdigit() and _in_brackets(last) and not _is_numbered(line)
    if _starts_low(line):
        heading = _is_title(last) or (_is_numbered(last) and len(last.text) < 60)
        return is_open(last.text) or (len(last.text) >= 40 and not heading)
    unmarked = line.after_page and not (_is_numbered(line) or BULLET.match(line.text))
    return unmarked and (is_open(last.text) or (full and line.indent == last.indent and not _is_title(last)))


def _in_brackets(line: Line) -> bool:
    return line.text.rfind("(") > line.text.rfind(")")


def _is_numbered(line: Line) -> bool:
    number = read_number(line.text)
    return number is not None and number.style not in ("1", "1)") and not line.text[number.length :][:1].islower()


def _is_title(line: Line) -> bool:
    return not line.closed and line.text != line.text.lower() and is_title_case(line.text)
