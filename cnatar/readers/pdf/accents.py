"""Accents that are drawn as glyphs of their own, over or under a letter, as TeX draws them."""

import math
import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import chain

import pypdfium2 as pdfium

_COMBINING = dict(
    zip(
        "`ˋ´ˊ^ˆ~˜¯ˉ˘˙¨˚˝ˇ¸˛",
        "\u0300\u0300\u0301\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{re.escape(''.join(_COMBINING))}\u0300-\u032f]")
_DOTLESS = str.maketrans("ıȷ", "ij")
_NEAR = (1, -1, 2, -2, 3, -3)
_FAR = 120  # Characters: a long line.
GONE = "\x01"
"""Holds the place of a character that is no longer in the text, so that the others keep their indices."""


def composed(characters: str, page: pdfium.PdfTextPage) -> str:
    """The page's characters, with each accent on its letter. One that has no letter under it stays as it is."""
    accents = [match.start() for match in _ACCENT.finditer(characters)]
    if not accents:
        return characters
    glyphs = _Glyphs(characters, page)
    for accent in accents:
        glyphs.compose(accent)
    return "".join(glyphs.text)


class _Glyphs:
    def __init__(self, characters: str, page: pdfium.PdfTextPage) -> None:
        self.text, self._page = list(characters), page
        self._box = cache(self._upright_box)

    def compose(self, accent: int) -> None:
        mark = _COMBINING.get(self.text[accent], self.text[accent])
        for letter in chain((accent + step for step in _NEAR), self._far(accent)):
            if self._is_letter(letter) and self._carries(letter, accent):
                both = unicodedata.normalize("NFC", self.text[letter].translate(_DOTLESS) + mark)
                if len(both) == 1:
                    self.text[letter], self.text[accent] = both, GONE
                    return self._close_up(accent)

    def _is_letter(self, index: int) -> bool:
        return 0 <= index < len(self.text) and self.text[index].isalpha() and self.text[index] not in _COMBINING

    def _carries(self, letter: int, accent: int) -> bool:
        (left, bottom, right, top), mark = self._box(letter), self._box(accent)
        x, y, height = (mark[0] + mark[2]) / 2, (mark[1] + mark[3]) / 2, top - bottom
        slant = 0.25 * (right - left) * (self.text[accent] > "~")
        under = self.text[accent] in "¸˛" or self.text[accent] >= "\u0316"
        low, high = (bottom - 0.5 * height, top) if under else (bottom + 0.5 * height, top + 0.6 * height)
        return left - slant < x < right + slant and low < y < high

    def _far(self, accent: int) -> Iterator[int]:
        """An accent may be drawn apart from its word or its line. Then it stands alone, or steps back."""
        if not accent or self.text[accent - 1] in " \r\n" + GONE or self._box(accent)[0] < self._box(accent - 1)[0]:
            yield from (accent + side * step for step in range(4, _FAR) for side in (-1, 1))

    def _close_up(self, accent: int) -> None:
        """PDFium takes the jumps to an accent and back for spaces, also within a word."""
        inked = [
            at
            for at in range(max(0, accent - 5), min(len(self.text), accent + 6))
            if self.text[at].strip(" \r\n" + GONE)
        ]
        before, after = (
            max((at for at in inked if at < accent), default=None),
            min((at for at in inked if at > accent), default=None),
        )
        if before is None or after is None or self.text[after] in _COMBINING:
            return
        (_, bottom, end, top), (start, low, _, high) = self._box(before, True), self._box(after, True)
        if -0.4 < (start - end) / max(top - bottom, 1) < 0.12 and low < top and bottom < high:
            self.text[before + 1 : after] = GONE * (after - before - 1)
        else:
            self.text[accent] = " "

    def _upright_box(self, index: int, loose: bool = False) -> tuple[float, float, float, float]:
        """Left, bottom, right and top, as the character reads."""
        pdfium.raw.FPDFText_GetMatrix(self._page.raw, index, matrix := pdfium.raw.FS_MATRIX())
        left, bottom, right, top = self._page.get_charbox(index, loose=loose)
        for _ in range(round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4):
            left, bottom, right, top = bottom, -right, top, -left
        return left, bottom, right, top
