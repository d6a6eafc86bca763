"""From words to lines, and to the stretches of them that no wide gap divides."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from cnatar.readers.blocks import raised
from cnatar.readers.pdf.fonts import Font
from cnatar.readers.pdf.words import Word

SIDEWAYS = 1000
"""The first `column` of the text that runs another way than most of its page."""

_GAP = 0.8  # In ems: wider than a space, narrower than the gutter between columns.
_STRETCH = 5.0  # In ems: the widest space of a justified line.
_FOOTNOTE_MARK = re.compile(r"(?:(?<=[a-z]{3})|(?<=[^\d][.,;:”]))[⁰¹²³⁴-⁹]{1,3}(?:[,⁻][⁰¹²³⁴-⁹]{1,3})*(?=[.,;:)]*$)")
_ENDED = re.compile(r"(?<!Fig)(?<!Eq)(?<!e\.g)(?<!i\.e)(?<! cf)[.?!:。][\"”’')\]]*[\d⁰¹²³⁴-⁹]{0,2}$")
_LETTERS = re.compile(r"[^\W\d_]{2}")
_PLAIN = re.compile(r"[(“\"‘]?[^\W\d_]+([-'’][^\W\d_]*)*[.,;:!?)”\"’]*")


@dataclass(eq=False)
class Line:
    """A stretch of words or a whole line. It has the size and baseline that most of its characters have."""

    words: list[Word]
    text: str
    left: float
    right: float
    y: float
    size: float
    page: int
    column: int = 0
    """Lines of a page that share it were set one under another."""
    parts: list["Line"] = field(default_factory=list, repr=False)
    """Of a whole line: its stretches."""

    def above(self, other: "Line") -> bool:
        """In the same column of the same page."""
        return (self.page, self.column) == (other.page, other.column)

    @cached_property
    def font(self) -> Font:
        """That of most of its letters."""
        counts = Counter[int]()
        for word in self._lettered:
            counts[id(word.font)] += len(word.text)
        return max(self._lettered, key=lambda word: counts[id(word.font)]).font

    @cached_property
    def bold(self) -> bool:
        """Code and symbols in a bold line often have no bold face."""
        fonts = [word.font for word in self._lettered]
        worded = any(word.font.bold and not word.font.maths and _LETTERS.search(word.text) for word in self._lettered)
        return worded and all(font.bold or font.listing or font.maths for font in fonts)

    @cached_property
    def code(self) -> bool:
        return all(word.font.listing for word in self._lettered)

    @cached_property
    def ended(self) -> bool:
        """Whether a sentence could end here."""
        return bool(_ENDED.search(self.text[-12:]))

    @cached_property
    def spread(self) -> bool:
        """Its stretches stand too far apart for running text, as the labels of a figure's panels do."""
        return sum(after.left - part.right > 3 * self.size for part, after in pairwise(self.parts)) > 1

    @cached_property
    def _lettered(self) -> list[Word]:
        return [word for word in self.words if any(map(str.isalpha, word.text))] or self.words


def fragments(words: list[Word]) -> list[Line]:
    """The stretches of words that run one way, taken in the order in which they were drawn."""
    words = _with_drop_caps(words)
    gaps = [math.inf, *(_gap(before, word) for before, word in pairwise(words)), math.inf]
    groups: list[list[Word]] = []
    for place, word in enumerate(words):
        gap = gaps[place]
        if 0.45 < gap < math.inf and len(groups[-1]) == 1 and words[place - 1].text.isdecimal():
            joins = False  # It may be the number of the line.
        else:
            joins = gap < _GAP or (
                _is_stretched(gap, (gaps[place - 1], gaps[place + 1]))
                and all(any(map(str.isalpha, one.text)) for one in (words[place - 1], word))
            )
        if joins:
            groups[-1].append(word)
        else:
            groups.append([word])
    return _mended(list(map(line_of, groups)))


def _is_stretched(gap: float, neighbours: tuple[float, float]) -> bool:
    """Justification stretches the spaces of a line alike; gutters and cells make gaps unlike their neighbours."""
    return gap < _STRETCH and any(abs(gap - other) < 0.08 for other in neighbours) and min(neighbours) > 0.5 * gap


def _mended(lines: list[Line]) -> list[Line]:
    """Words that follow one another on the page need not have been drawn so."""
    wholes: dict[Line, list[Line]] = {}
    for row in rows(lines):
        whole = wholes[row[0]] = [row[0]]
        for before, line in pairwise(row):
            reach = 0.45 if len(whole) == 1 and before.text.isdecimal() else _GAP
            if -0.1 < _gap(before.words[-1], line.words[0]) < reach:
                whole.append(line)
            else:
                whole = wholes[line] = [line]
    return [_one(wholes[line]) for line in lines if line in wholes]


def _one(parts: list[Line]) -> Line:
    return parts[0] if len(parts) == 1 else line_of([word for part in parts for word in part.words])


def _with_drop_caps(words: list[Word]) -> list[Word]:
    """A large initial goes with the first of the lines that it stands beside."""
    kept = words[:1]
    for word in words[1:]:
        cap = kept[-1]
        dropped = len(cap.text) == 1 and cap.size > 1.8 * word.size and 0.5 * word.size < cap.y - word.y < cap.size
        if dropped and cap.text.isupper() and word.text[0].isalpha() and -2 < word.left - cap.right < word.size:
            known = {other.text.lower() for other in words if other is not word}
            own_word = cap.text in "AI" and word.text.lower() in known and (cap.text + word.text).lower() not in known
            kept[-1] = replace(word, text=cap.text + " " * own_word + word.text, left=cap.left)
        else:
            kept.append(word)
    return kept


def line_of(words: list[Word]) -> Line:
    """The words are given from left to right. Those that touch become one."""
    size = body_size(words)
    main = next(word for word in words if word.size == size)
    joined = [words[0]]
    for word in words[1:]:
        before = joined[-1]
        touches = -0.1 < (word.left - before.right) / size < _reach(before, word)
        if touches and not (len(joined) == 1 and is_raised(before, main)):
            text = raised(word.text) if is_raised(word, before) else word.text
            joined[-1] = replace(
                max(before, word, key=_size), text=before.text + text, left=before.left, right=word.right
            )
        else:
            joined.append(word)
    for word in joined:
        if not word.text.isascii():
            word.text = _FOOTNOTE_MARK.sub("", word.text)
    text, right = " ".join(word.text for word in joined), max(word.right for word in joined)
    return Line(joined, text, joined[0].left, right, main.y, size, main.frame.page)


def _reach(before: Word, word: Word) -> float:
    """In ems: the widest gap between these two that is no space. PDFium takes some kerning for one."""
    kerned = not word.font.name and word.text[0] == "j" and before.text[-1] in "abop"  # As TeX sets "object".
    if kerned or word.text[0] in ".,;:)":
        return 0.15
    if abs(word.y - before.y) > 0.5:  # PDFium puts a space wherever the baseline jumps, as after a superscript.
        return 0.1
    # The box of a slanted letter or an f reaches over a true space.
    overhangs = before.font.italic or before.font.maths or before.text[-1] in "f/" or not before.font.name
    return -1 if overhangs else 0.04


def join(parts: list[Line], column: int = 0) -> Line:
    """A whole line from its stretches, left to right."""
    return replace(_one(parts), column=column, parts=parts)


def rows(lines: Iterable[Line]) -> list[list[Line]]:
    """Grouped by baseline: top to bottom, and each left to right."""
    groups: list[list[Line]] = []
    main = None  # The row's longest stretch, since a superscript comes first and is too high for a subscript.
    for line in sorted(lines, key=lambda line: line.y):
        if main and _beside(line, main):
            groups[-1].append(line)
            main = line if len(line.text) > len(main.text) and line.size > main.size else main
        else:
            groups.append([main := line])
    return [sorted(group, key=lambda line: line.left) for group in groups]


def body_size(lines: Iterable[Line | Word]) -> float:
    counts: dict[float, int] = {}
    for line in lines:
        counts[line.size] = counts.get(line.size, 0) + len(line.text)
    return max(counts, key=counts.__getitem__, default=10.0)


def is_raised(word: Word, beside: Word | Line) -> bool:
    return word.size < 0.9 * beside.size and word.y < beside.y - 0.15 * beside.size


def is_wordy(text: str, least: int = 5) -> bool:
    """Whether it reads as running text: mostly plain words, and most of those not capitalised."""
    if not text.isascii() and sum(character > "\u2e80" for character in text) > 2 * least:
        return True  # Chinese and Japanese have no spaces.
    words = text.split()
    plain = [word for word in words if _PLAIN.fullmatch(word)]
    low = sum(not word[0].isupper() and len(word) > 1 for word in plain)
    return len(plain) >= max(least, 0.7 * len(words)) and low >= 0.4 * len(plain)


def _size(word: Word) -> float:
    return word.size


def _beside(a: Line | Word, b: Line | Word) -> bool:
    """On the same line, allowing for a superscript."""
    return abs(a.y - b.y) < 0.55 * max(a.size, b.size)


def _gap(before: Word, word: Word) -> float:
    """In ems. Infinite unless the word follows on the same line."""
    gap = (word.left - before.right) / max(word.size, before.size)
    return gap if gap > -0.5 and _beside(before, word) else math.inf
