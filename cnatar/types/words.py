"""What counts as a word in a length."""

import re

UNSPACED = "\u0e00-\u0e7f\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uffef\U00020000-\U0003ffff"
"""Thai, kana and Han, with their punctuation, as the inside of a character class."""
_WORD = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")


def count_words(text: str) -> int:
    """As `wc -w` counts them, except that each character of a script without spaces is a word."""
    return len(text.split() if text.isascii() else _WORD.findall(text))
