"""From PDFium's characters to words, each with its place, size and font."""

import ctypes
import math
import re
import statistics
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import pypdfium2 as pdfium
from pypdfium2 import raw

from cnatar.readers.blocks import raised
from cnatar.readers.pdf.accents import GONE, composed
from cnatar.readers.pdf.fonts import Font, Fonts

_LINE_END_HYPHEN = "\x02\ufffe"  # PDFium's marks for it.
_WORD = re.compile(
    rf"[^\s\0{_LINE_END_HYPHEN}{GONE}][^\s\0{_LINE_END_HYPHEN}]*[{_LINE_END_HYPHEN}]?|[{_LINE_END_HYPHEN}]"
)
_NUMBERED = re.compile(r"(?<=.)\d[.,;:)]*$")
_MARKED = re.compile(r"[\d*∗†‡]{1,3}(?=[^\W\d])")  # A footnote may begin so.
_CONTROL = re.compile(r"[\x0b\x0c\x0e-\x1f]|\r(?!\n)")
# Fonts that TeX made as bitmaps name no characters, and have these where ASCII has control codes.
_TEX = dict(zip("\x0b\x0c\r\x0e\x0f\x1b\x1c\x1d\x1e\x1f\x10\x11\x15\x16", "ﬀﬁﬂﬃﬄﬀﬁﬂﬃﬄ“”–—", strict=True))
_NAMELESS = re.compile(r"(?<=[^\W\d_]{2})[\x00\x03-\x08\x0e-\x1f\ufffd](?=[^\W\d_])")
_SPELLING = {
    **dict.fromkeys(range(32)),
    **dict.fromkeys(map(ord, _LINE_END_HYPHEN + "\u2010"), "-"),
    **dict(zip(range(0xFB00, 0xFB07), ("ff", "fi", "fl", "ffi", "ffl", "st", "st"), strict=True)),
    0xF0B7: "•",  # The Symbol font's bullet, which Word uses.
    0xF0A7: "•",
}
_LEAST_SIZE = 1.5


@dataclass(frozen=True, slots=True)
class Frame:
    """A page, turned so that some of its text reads from left to right."""

    page: int
    cos: float
    sin: float
    top: float
    height: float

    @property
    def degrees(self) -> int:
        """To the nearest 15, since the lines of a scan are never quite level."""
        return round(math.degrees(math.atan2(self.sin, self.cos)) / 15) * 15 % 360

    def on_page(self, x: float, y: float) -> tuple[float, float]:
        """A word's point in the page's own coordinates."""
        return x * self.cos - (self.top - y) * self.sin, x * self.sin + (self.top - y) * self.cos


@dataclass(slots=True)
class Word:
    """Lengths are in points, within its frame. `y`, the baseline, grows downwards."""

    text: str
    left: float
    right: float
    y: float
    size: float
    font: Font
    frame: Frame


@dataclass
class Page:
    words: list[Word]
    cropped: bool = False
    """Some words lie outside its visible part, and are not among `words`."""
    nameless: bool = False
    """Some words have a glyph for which the font names no character."""


def read_page(text_page: pdfium.PdfTextPage, number: int, fonts: Fonts) -> Page:
    characters = composed(_characters(text_page), text_page)
    placer = _Placer(text_page, number, fonts)
    found = [
        word for match in _WORD.finditer(characters) for word in placer.words(match[0].rstrip(GONE), match.start())
    ]
    visible = list(filter(placer.is_visible, found))
    return Page(_once(visible), len(visible) < len(found), bool(_NAMELESS.search(characters)))


def settle_type(words: list[Word]) -> None:
    """What can be told only from all of a document's words: which fonts are of fixed width, and a bitmap's size."""
    for word in words:
        if len(word.font.advances) < 100 and len(word.text) > 2 and word.text.isascii() and word.text.isalpha():
            word.font.advances[word.text] = (word.right - word.left) / len(word.text) / word.size
    fonts = {id(word.font): word.font for word in words}.values()
    for font in fonts:
        font.measure()
    typed = sum(word.font.fixed for word in words) > 0.85 * len(words)
    for font in fonts:
        font.listing = font.fixed and not typed
    if unsized := [word for word in words if word.size < _LEAST_SIZE]:
        size = round(2.1 * statistics.median((word.right - word.left) / len(word.text) for word in unsized), 1)
        for word in unsized:
            word.size = max(size, _LEAST_SIZE)


def _characters(page: pdfium.PdfTextPage) -> str:
    # One at a time, since positions in PDFium's whole-page text drift from those of its characters.
    codes = map(partial(raw.FPDFText_GetUnicode, page.raw), range(page.count_chars()))
    characters = "".join([chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes])

    def spelt(match: re.Match[str]) -> str:
        in_word = sum(map(str.isalpha, characters[max(0, match.start() - 2) : match.end() + 2])) >= 2
        bitmap = raw.FPDFText_GetFontInfo(page.raw, match.start(), None, 0, None) <= 1
        drawn = not raw.FPDFText_IsGenerated(page.raw, match.start())
        return _TEX.get(match[0], match[0]) if in_word and bitmap and drawn else match[0]

    return _CONTROL.sub(spelt, characters)


class _Placer:
    """Asks PDFium where words are. Each question is slow, so it asks of a word's first and last characters alone."""

    def __init__(self, page: pdfium.PdfTextPage, number: int, fonts: Fonts) -> None:
        self._handle, self._number, self._fonts, self._edges = page.raw, number, fonts, page.page.get_bbox()
        self._matrix, self._box, self._name = raw.FS_MATRIX(), raw.FS_RECTF(), ctypes.create_string_buffer(128)
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._frames: dict[float, Frame] = {}

    def words(self, spelling: str, first: int) -> Iterator[Word]:
        """The word whose first character has this index, or several where PDFium missed a space."""
        word = self._word(spelling, first)
        cuts = self._missed_spaces(word, first) if len(spelling) > 1 and GONE not in spelling else []
        if (mark := _MARKED.match(spelling)) and self._origin(first + mark.end(), word.frame)[1] > word.y + 1.5:
            cuts = sorted({mark.end(), *cuts})
        for start, end in pairwise([0, *cuts, len(spelling)]):
            part = self._word(spelling[start:end], first + start) if cuts else word
            if ending := _NUMBERED.search(part.text):
                self._raise_digits(part, ending.start(), first + start)
            part.text = part.text.translate(_SPELLING)
            if not part.text.isascii():
                part.text = part.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            if part.text.strip("\xad"):
                yield part

    def is_visible(self, word: Word) -> bool:
        left, bottom, right, top = self._edges
        ends = word.frame.on_page(word.left, word.y), word.frame.on_page(word.right, word.y - 0.5 * word.size)
        return any(left <= x <= right and bottom <= y <= top for x, y in ends)

    def _word(self, spelling: str, first: int) -> Word:
        handle, matrix = self._handle, self._matrix
        raw.FPDFText_GetMatrix(handle, first, matrix)
        frame = self._frames.get(angle := math.atan2(matrix.b, matrix.a)) or self._frame(angle)
        self._name[0] = b"\0"  # PDFium leaves it as it was for a font without a name.
        letter = first + (len(spelling) > 2 and not spelling[0].isalnum())  # A bracket may be in another font.
        raw.FPDFText_GetFontInfo(handle, letter, self._name, len(self._name), None)
        size = round(abs(raw.FPDFText_GetFontSize(handle, first)) * math.hypot(matrix.c, matrix.d), 1) or 1.0
        left, y = self._origin(first, frame)
        right = self._end(first + len(spelling) - 1, frame)
        return Word(spelling, left, right, y, size, self._fonts[self._name.value], frame)

    def _frame(self, angle: float) -> Frame:
        (left, bottom, right, top), cos, sin = self._edges, math.cos(angle), math.sin(angle)
        upper = max(top * cos, bottom * cos) + max(-left * sin, -right * sin)
        height = abs((top - bottom) * cos) + abs((right - left) * sin)
        return self._frames.setdefault(angle, Frame(self._number, cos, sin, upper, height))

    def _origin(self, index: int, frame: Frame) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self._handle, index, self._x, self._y)
        x, y = self._x.value, self._y.value
        return x * frame.cos + y * frame.sin, frame.top - (y * frame.cos - x * frame.sin)

    def _end(self, index: int, frame: Frame) -> float:
        raw.FPDFText_GetLooseCharBox(self._handle, index, box := self._box)
        if frame.cos == 1:
            return float(box.right)
        cos, sin = frame.cos, frame.sin
        return float(max(box.left * cos, box.right * cos) + max(box.top * sin, box.bottom * sin))

    def _missed_spaces(self, word: Word, first: int) -> list[int]:
        """Ghostscript makes some spaces by spacing out two letters, and PDFium runs a column of digits together.

        Both show in a word that has not the width of its characters.
        """
        widths, text = word.font.widths, word.text
        if word.size < _LEAST_SIZE or word.font.maths or max(text) > "\u2e80":
            return []
        with suppress(KeyError):
            if -0.4 < (word.right - word.left) / word.size - sum(map(widths.__getitem__, text)) < 0.05:
                return []
        starts = [self._origin(first + place, word.frame) for place in range(len(text))]
        ends = [self._end(first + place, word.frame) for place in range(len(text))]
        gaps = [(start - end) / word.size for (start, _), end in zip(starts[1:], ends, strict=False)]
        for character, (start, _), end in zip(text, starts, ends, strict=True):
            widths[character] = min(widths.get(character, math.inf), (end - start) / word.size)
        usual = max(0.0, statistics.median_low(gaps))  # A heading may have all its letters spaced out.
        drops = [abs(below - above) for (_, above), (_, below) in pairwise(starts)]
        return [
            place
            for place, (gap, drop) in enumerate(zip(gaps, drops, strict=True), 1)
            if drop > 0.9 * word.size or (drop < 0.01 and (gap - usual > 0.17 or (gap < -1 and text.isascii())))
        ]

    def _raise_digits(self, word: Word, last: int, first: int) -> None:
        """Raised digits stay raised, or ten to the sixth would read as 106."""
        text, start, height = word.text, last + 1, word.y - max(1.5, 0.2 * word.size)
        while (
            start > 1
            and text[start - 1] in "0123456789-−,–"
            and self._origin(first + start - 1, word.frame)[1] < height
        ):
            start -= 1
        word.text = text[:start] + raised(text[start : last + 1].replace("–", "−")) + text[last + 1 :]


def _once(words: list[Word]) -> list[Word]:
    """Without the copies that are painted over a word, for a bold face or a shadow, or by mistake."""
    seen: dict[tuple[str, float, float], list[Word]] = defaultdict(list)
    texts: set[str] = set()
    kept = []
    for word in words:
        column, row = word.left // 16, word.y // 16
        if word.text in texts:
            reach = min(0.25 * word.size, 8)
            across = min(reach, 0.6 * (word.right - word.left))
            columns = {(word.left - across) // 16, (word.left + across) // 16}
            near = (
                seen.get((word.text, a, b), ())
                for a in columns
                for b in {(word.y - reach) // 16, (word.y + reach) // 16}
            )
            if any(abs(w.left - word.left) <= across and abs(w.y - word.y) < reach for cell in near for w in cell):
                continue
        texts.add(word.text)
        seen[word.text, column, row].append(word)
        kept.append(word)
    return kept
