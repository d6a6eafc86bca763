"""The numbers of headings, clauses and items: "7.2", "(a)", "IV.", "Chapter 3"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from cnatar.lexicons.tables import structure_words

DIVISIONS = ("parts", "appendices", "chapters", "sections")  # From the largest.

_DIVISION_OF = {word: division for division in DIVISIONS for word in structure_words(division)}
_DECIMAL = r"\d{1,3}(?:\.\d{1,3})*"
_NUMBER = re.compile(
    rf"(?:(?P<word>[^\W\d_a-z][^\W\d_]{{2,9}}\.?|§)\s+(?P<named>{_DECIMAL}[A-Z]?|[IVXLC]{{1,7}}|[A-Z])"
    r"(?:[.:]|\s*[-–—]+(?=\s|$))?"
    r"|(?P<path>(?:\d{1,3}|[A-Z])(?:\.\d{1,3})+)[.)]?"
    r"|(?P<open>\()?(?P<value>\d{1,3}|[a-zA-Z]|[ivx]{2,6}|[IVX]{2,6})(?P<close>\.?\)|\.)"
    r"|(?P<bare>\d{1,2}))(?:\s++|$)"
)
_HAN_DIGITS = "零一二三四五六七八九"
_HAN_VALUE = rf"[{_HAN_DIGITS}十百]{{1,5}}|\d{{1,3}}"
_HAN_NUMBER = re.compile(
    rf"(?:第({_HAN_VALUE})(?P<unit>[编編章节節条條])(?=\s|$)|({_HAN_VALUE})(?P<comma>、)|（({_HAN_VALUE})）)\s*+"
)
_HAN_STYLES = {
    "编": "parts",
    "編": "parts",
    "章": "chapters",
    "节": "sections",
    "節": "sections",
    "、": "一、",
    None: "(一)",
}
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
_BODY = re.compile(r"[\"“‘'(\[*]*(.?)")


@dataclass(frozen=True, slots=True)
class Number:
    text: str
    style: str
    """What its siblings share: "1.", "1.1", "(a)", "I.", or a division."""
    path: tuple[int, ...]
    length: int
    """With the space after it."""

    def follows(self, other: "Number | None") -> bool:
        if other is None:
            return False
        return self.style == other.style and self.path == (*other.path[:-1], other.path[-1] + 1)

    @property
    def decimal(self) -> bool:
        return self.style.startswith("1.1")


def read_number(text: str, start: int = 0, letter_before: Number | None = None) -> Number | None:
    """What may be a number at this place. "(i)" is Roman unless the last letter was "(h)"."""
    if not (match := _NUMBER.match(text, start)):
        return _read_han_number(text, start)
    written, length = " ".join(match[0].split()), match.end() - start
    if match["word"]:
        division = _DIVISION_OF.get(match["word"].lower())
        return Number(written, division, _path(match["named"], division != "appendices"), length) if division else None
    if match["path"]:
        path = _path(match["path"], roman=False)
        path = path[:-1] if path[-1] == 0 else path  # "2.0" stands above "2.1".
        return Number(written, "1" + ".1" * (len(path) - 1) if path[1:] else "1.", path, length)
    if match["bare"]:
        return Number(written, "1", (int(match["bare"]),), length)
    value, frame = match["value"], f"{match['open'] or ''}{{}}{match['close']}"
    if value.isdigit():
        return Number(written, frame.format(1), (int(value),), length)
    letter = Number(written, frame.format("a" if value.islower() else "A"), _path(value[0], roman=False), length)
    if len(value) == 1 and (value not in "ivxIVX" or letter.follows(letter_before)):
        return letter
    return Number(written, frame.format("i" if value.islower() else "I"), _path(value, roman=True), length)


def _read_han_number(text: str, start: int) -> Number | None:
    if not (match := _HAN_NUMBER.match(text, start)):
        return None
    written, value, digit = match[1] or match[3] or match[5], 0, 0
    for sign in "" if written.isdigit() else written:
        if sign in "十百":
            value, digit = value + (digit or 1) * (10 if sign == "十" else 100), 0
        else:
            digit = _HAN_DIGITS.index(sign)
    style = _HAN_STYLES.get(match["unit"] or match["comma"], "条")
    if written.isdigit():
        value, style = int(written), style.replace("一", "1")
    return Number(match[0].strip(), style, (value + digit,), match.end() - start)


def numbers_of(texts: Sequence[str]) -> list[Number | None]:
    """The number that opens each paragraph. "A. Smith" and "3.5 Million" are told from one by having no relatives."""
    found: list[Number | None] = []
    letter = None
    for text in texts:
        number = read_number(text, 0, letter)
        if number and number.style.strip("().").lower() == "a":
            letter = number
        found.append(number if number and _introduces(number, text) else None)
    paths = {(_family(number), number.path) for number in found if number}
    parents = {number.path[:-1] for number in found if number and number.decimal}
    return [number if number and _has_relatives(number, paths, parents) else None for number in found]


def _introduces(number: Number, text: str) -> bool:
    """Whether the words after it are their own, unlike those of "Section 2 says" or "3.5 million"."""
    first = _BODY.match(text, number.length)[1]  # type: ignore[index]
    if number.style in DIVISIONS:
        return not first.islower() and (text[number.length : number.length + 1] != "(" or number.text[-1] == ".")
    return number.text[-1] in ".)" or (first.isalpha() and not first.islower())


def _family(number: Number) -> str:
    return "1" if number.decimal or number.style in ("1.", "sections") else number.style


def _has_relatives(number: Number, paths: set[tuple[str, tuple[int, ...]]], parents: set[tuple[int, ...]]) -> bool:
    if number.style in DIVISIONS or number.text.endswith(")") or (number.decimal and number.text.endswith(".")):
        return True
    *above, last = number.path
    near = [(*above, last - 1), (*above, last + 1), tuple(above)]
    return (_family(number) == "1" and number.path in parents) or any((_family(number), path) in paths for path in near)


def _path(written: str, roman: bool) -> tuple[int, ...]:
    if roman and set(written.lower()) <= _ROMAN.keys():
        values = [_ROMAN[letter] for letter in written.lower()]
        return (sum(-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True)),)
    return tuple(int(part) if part.isdigit() else ord(part.lower()) - 96 for part in re.findall(r"\d+|\w", written))
