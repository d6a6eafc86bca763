"""The pages whose text layer holds codes of the fonts' own, and not the characters that a reader sees."""

import re

from cnatar.readers.pdf.words import Page, Word

LEGIBLE = 0.25  # The share of characters in plain words. Prose has over a half, even among formulas, and codes a tenth.
ENOUGH = 200  # Characters.

_PLAIN = re.compile(r"\W*[^\W\d_]{2,}(?:[-'’][^\W\d_]+)*\W*")
_FIGURE = re.compile(r"[(\[$-]?[\d.][\d.,:%/-]*[)\].,;]*")  # Tables and dot leaders say nothing either way.
_NAMED = re.compile("[\u0100-\u1fff\u3000-\ud7ff]")  # A bare code is a byte, so the font has named these.


def garbled_pages(pages: list[Page]) -> list[int]:
    """Numbered from 1. Bitmap fonts are judged over the whole document, since one page may be all formulas."""
    bitmaps = [word for page in pages for word in page.words if not word.font.name and not _FIGURE.fullmatch(word.text)]
    coded = _size(bitmaps) >= ENOUGH and _size(list(filter(_is_plain, bitmaps))) < LEGIBLE * _size(bitmaps)

    def unreadable(word: Word) -> int:
        if coded and not word.font.name:
            return len(word.text)
        return 0 if word.text.isascii() else sum("\ue000" <= one <= "\uf8ff" or one == "\ufffd" for one in word.text)

    return [number for number, page in enumerate(pages, 1) if 2 * sum(map(unreadable, page.words)) > _size(page.words)]


def _size(words: list[Word]) -> int:
    return sum(len(word.text) for word in words)


def _is_plain(word: Word) -> bool:
    text = word.text
    cased = text.isupper() or text.istitle() or text == text.lower()
    return bool(_NAMED.search(text) or (cased and _PLAIN.fullmatch(text)))
