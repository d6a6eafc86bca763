"""Accents that are drawn as glyphs of their own, over or under a letter, as TeX draws them."""

import re
import unicodedata
from bisect import bisect_left
from functools import cache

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
GONE = "\x01"
"""Holds the place of a character that is no longer in the text, so that the others keep their indices."""


def composed(characters: str, page: pdfium.PdfTextPage) -> str:
    """The page's characters, with each accent on its letter. One that has no letter under it stays as it is."""
    accents = [match.start() for match in _ACCENT.finditer(characters)]
    if not accents:
        return characters
    result, box = list(characters), cache(page.get_charbox)

    def is_letter(index: int) -> bool:
        return 0 <= index < len(result) and result[index].isalpha() and result[index] not in _COMBINING

    def carries(letter: int, accent: int) -> bool:
        (left, bottom, right, top), mark = box(letter), box(accent)
        x, y, height = (mark[0] + mark[2]) / 2, (mark[1] + mark[3]) / 2, top - bottom
        slant = 0.25 * (right - left) * (characters[accent] > "~")
        return left - slant < x < right + slant and bottom - 0.5 * height < y < top + 0.6 * height

    @cache
    def letters() -> list[tuple[float, int]]:
        return sorted((box(index)[0], index) for index in range(len(result)) if is_letter(index))

    def far(accent: int) -> list[int]:
        """An accent may be drawn after its whole line. Those of ASCII are too common in code to look for so far."""
        if characters[accent] <= "~":
            return []
        left, _, right, _ = box(accent)
        first, last = (bisect_left(letters(), (x, 0)) for x in (left - 2 * (right - left), right))
        return [index for _, index in letters()[first:last][::-1][:300]]

    for accent in accents:
        near = (accent + step for step in _NEAR if is_letter(accent + step))
        letter = next((index for index in near if carries(index, accent)), None)
        if letter is None:
            letter = next((index for index in far(accent) if carries(index, accent)), None)
        if letter is None:
            continue
        mark = _COMBINING.get(characters[accent], characters[accent])
        if len(both := unicodedata.normalize("NFC", result[letter].translate(_DOTLESS) + mark)) == 1:
            result[letter], result[accent] = both, GONE
            _close_up(result, accent, page)
    return "".join(result)


def _close_up(result: list[str], accent: int, page: pdfium.PdfTextPage) -> None:
    """PDFium takes the jumps to an accent and back for spaces, also within a word."""
    before = next((at for at in range(accent - 1, max(-1, accent - 6), -1) if result[at].strip(" \r\n" + GONE)), None)
    after = next((at for at in range(accent + 1, min(len(result), accent + 6)) if result[at].strip()), None)
    if before is not None and after is not None:
        (_, bottom, end, top), (start, low, _, high) = (page.get_charbox(at, loose=True) for at in (before, after))
        touch = -0.4 < (start - end) / max(top - bottom, 1) < 0.12 and low < top and bottom < high
        if touch:
            result[before + 1 : after] = GONE * (after - before - 1)
        elif abs(start - end) > 0.12 * (top - bottom):
            result[accent] = " " if result[after] not in _COMBINING else GONE
