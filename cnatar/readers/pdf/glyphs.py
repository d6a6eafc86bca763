"""From PDFium's characters to pieces of lines, each with its place, size and weight."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

import pypdfium2 as pdfium
from pypdfium2 import raw

_GAP = 0.8  # In ems: wider than a space, narrower than the gutter between columns.
_STRETCH = 5.0  # In ems: the widest space of a justified line.
_LINE_END_HYPHEN = "\x02\ufffe"  # PDFium's marks for it.
_WORD = re.compile(rf"[^\s\0{_LINE_END_HYPHEN}]+[{_LINE_END_HYPHEN}]?|[{_LINE_END_HYPHEN}]")
_FACES = re.compile(
    r"(?i)(?P<code>courier|mono|nimbusmon|consol|menlo|cmtt|sftt|txtt)"
    r"|(?P<bold>bold|black|heavy|demi|-medi|cmbx|sfbx|lin(libertine|biolinum)\w?b)"
)
_FOOTNOTED = re.compile(r"(.*(?:[a-z]{3}|[^\d][.,;:)”]))\d{1,3}([.,;:]?)")
_SPELLING = {
    **dict.fromkeys(range(32)),
    **dict.fromkeys(map(ord, _LINE_END_HYPHEN + "\u2010"), "-"),
    **dict(zip(range(0xFB00, 0xFB07), ("ff", "fi", "fl", "ffi", "ffl", "st", "st"), strict=True)),
    0xF0B7: "•",  # The Symbol font's bullet, which Word uses.
    0xF0A7: "•",
}


@dataclass(slots=True)
class Line:
    """A word, a stretch of words or a whole line. Lengths are in points, and `y`, the baseline, grows downwards."""

    text: str
    left: float
    right: float
    y: float
    size: float
    face: str | None
    """Is "bold" or "code", if all of it is."""
    page: int
    height: float
    """Of the page."""
    column: int = 0
    """Lines of a page that share it were set one under another."""
    tabular: bool = False

    def beside(self, other: "Line") -> bool:
        """On the same line, allowing for a superscript."""
        return abs(self.y - other.y) < 0.55 * max(self.size, other.size)


def fragments(page: pdfium.PdfPage, number: int) -> list[Line]:
    """Stretches of words with no wide gap. Text that runs another way than most, such as a watermark, is left out."""
    by_angle: dict[int, list[Line]] = {}
    for angle, word in _words(page, number):
        by_angle.setdefault(angle, []).append(word)
    words = max(by_angle.values(), key=len, default=[])
    gaps = [math.inf, *(_gap(before, word) for before, word in pairwise(words)), math.inf]
    groups: list[list[Line]] = []
    for place, word in enumerate(words):
        gap = gaps[place]
        # Justification stretches the spaces of a line alike; gutters and cells make one gap unlike its neighbours.
        stretched = gap < _STRETCH and any(abs(gap - gaps[place + side]) < 0.08 for side in (-1, 1))
        if gap < _GAP or (stretched and any(map(str.isalpha, word.text))):
            groups[-1].append(word)
        else:
            groups.append([word])
    return list(map(join, groups))


def _gap(before: Line, word: Line) -> float:
    """In ems. Infinite unless the word follows on the same line."""
    gap = (word.left - before.right) / max(word.size, before.size)
    return gap if word.beside(before) and gap > -0.5 else math.inf


def join(parts: list[Line]) -> Line:
    """One line from its parts, left to right. It has the size and baseline that most of its characters have."""
    size = body_size(parts)
    faces = {part.face for part in parts if any(map(str.isalpha, part.text))}
    text = parts[0].text
    for before, part in pairwise(parts):
        # PDFium puts a space wherever the baseline jumps, as after a superscript.
        reach = 0.15 if part.text[0] in ".,;:)" else 0.02 if abs(part.y - before.y) > 0.5 else -1
        touches = -0.1 < (part.left - before.right) / size < reach
        text += part.text if touches else " " + part.text
    return replace(
        next(part for part in parts if part.size == size),
        text=text,
        left=parts[0].left,
        right=max(part.right for part in parts),
        face=faces.pop() if len(faces) == 1 else None,
    )


def rows(lines: Iterable[Line]) -> list[list[Line]]:
    """Grouped by baseline: top to bottom, and each left to right."""
    groups: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.y):
        if groups and line.beside(groups[-1][0]):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [sorted(group, key=lambda line: line.left) for group in groups]


def body_size(lines: Iterable[Line]) -> float:
    counts: Counter[float] = Counter()
    for line in lines:
        counts[line.size] += len(line.text)
    return max(counts, key=counts.__getitem__, default=10.0)


@lru_cache(maxsize=256)
def _face(font: bytes) -> str | None:
    match = _FACES.search(font.decode("latin-1"))
    return match.lastgroup if match else None


def _words(page: pdfium.PdfPage, number: int) -> Iterator[tuple[int, Line]]:
    """Each word with its direction in degrees, placed as if the page were turned to read it."""
    text_page = page.get_textpage()
    handle = text_page.raw
    # One at a time, since positions in PDFium's whole-page text drift from those of its characters.
    codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(text_page.count_chars()))
    characters = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
    left, bottom, right, top = page.get_bbox()
    matrix, box, font = raw.FS_MATRIX(), raw.FS_RECTF(), ctypes.create_string_buffer(128)
    x, y = ctypes.c_double(), ctypes.c_double()
    for match in _WORD.finditer(characters):
        first, last = match.start(), match.end() - 1
        raw.FPDFText_GetMatrix(handle, first, matrix)
        raw.FPDFText_GetCharOrigin(handle, first, x, y)
        raw.FPDFText_GetLooseCharBox(handle, last, box)
        raw.FPDFText_GetFontInfo(handle, first, font, len(font), None)
        angle = math.atan2(matrix.b, matrix.a)
        cos, sin = math.cos(angle), math.sin(angle)
        upper = max(top * cos, bottom * cos) + max(-left * sin, -right * sin)
        word = match[0]
        if marked := _FOOTNOTED.fullmatch(word):
            raw.FPDFText_GetCharOrigin(handle, first + marked.end(1), ctypes.c_double(), raised := ctypes.c_double())
            if raised.value > y.value + 1.5 and not sin:  # The number of a footnote.
                word = marked[1] + marked[2]
        if text := word.translate(_SPELLING).encode("utf-16", "surrogatepass").decode("utf-16", "replace"):
            yield (
                round(math.degrees(angle) / 15) * 15 % 360,
                Line(
                    text,
                    left=x.value * cos + y.value * sin,
                    right=max(box.left * cos, box.right * cos) + max(box.top * sin, box.bottom * sin),
                    y=upper - (y.value * cos - x.value * sin),
                    size=round(abs(raw.FPDFText_GetFontSize(handle, first)) * math.hypot(matrix.c, matrix.d), 1) or 1.0,
                    face=_face(font.value),
                    page=number,
                    height=abs((top - bottom) * cos) + abs((right - left) * sin),
                ),
            )
