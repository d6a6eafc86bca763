"""Joining a paragraph's lines, and the words that were broken at their ends."""

import re
from itertools import pairwise

from cnatar.readers.pdf.lines import Line

Run = tuple[str, Line | None]
"""A piece of the document's text, and the line that it is, unless the reader added it."""

_SOFT_HYPHEN = "\xad"
_BROKEN = re.compile(rf"([^\W\d_]+)[-{_SOFT_HYPHEN}]$")
_WORD = re.compile(r"[^\W\d_]+")
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")  # Chinese and Japanese.
# Words that open compounds, and the few endings with which they make one word instead.
_COMPOUNDING = re.compile("long|short|high|low|well|self|half|full|open|first|second|third|two|three|large|small")
_SUFFIXES = re.compile(
    r"ers?|est|ed|en|ened|ings?|ly|ness|ish|ways?|ary|ari\w+|light\w*|cuts?|hand|itud\w+|ev\w+|ages?"
)


class Joiner:
    """The document is its own dictionary: it shows whether "long-" and "term" make "long-term" or "longterm"."""

    def __init__(self, lines: list[Line]) -> None:
        text = "\n".join(line.text for line in lines).lower()
        self._compounds = set(re.findall(r"(?<!\w)(?=(\w+-\w+))", text))
        self._words = set(_WORD.findall(re.sub(rf"(?<!\w)\w+[-{_SOFT_HYPHEN}]\n\w+", " ", text)))

    def runs(self, lines: list[Line]) -> list[Run]:
        """Each line, ended so that the next can follow it directly."""
        texts = [self._ended(line.text, after.text) for line, after in pairwise(lines)]
        texts.append(lines[-1].text)
        return [(text.replace(_SOFT_HYPHEN, ""), line) for text, line in zip(texts, lines, strict=True)]

    def _ended(self, text: str, following: str) -> str:
        head, tail = _BROKEN.search(text[-60:]), _WORD.match(following)
        if head and tail and tail[0] in ("and", "or") and head[1].lower() + tail[0] not in self._words:
            return text + " " if tail[0] == "and" or head[1].lower() in self._words else text[:-1]  # "pre- and post-"
        if head and tail and not self._is_compound(head[1], tail[0]):
            return text[:-1]
        unspaced = _UNSPACED.match(text[-1]) and _UNSPACED.match(following)
        return text if unspaced or re.search(r"[^\s-]([-–—/]|--)$", text[-3:]) else text + " "

    def _is_compound(self, head: str, tail: str) -> bool:
        left, right = head.lower(), tail.lower()
        if left + right in self._words:
            return False
        if f"{left}-{right}" in self._compounds or head.isupper() != tail[0].isupper():
            return not (len(head) == 1 and tail.isupper())
        whole_words = min(len(left), len(right)) > 3 and left in self._words and right in self._words
        return not _SUFFIXES.fullmatch(right) and (whole_words or bool(_COMPOUNDING.fullmatch(left)))
