"""The numbers of headings, and the markers of list items."""

import re
from dataclasses import dataclass

from cnatar.readers.pdf.lines import Line, is_wordy

BULLET = re.compile(r"[•◦▪▫■□●○‣⁃∙·►✓➢] ?|[-–*] ")
ITEM = re.compile(
    r"(\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.)]|\(?[A-Z]\)|\[\d{1,3}\]|\d{1,2}(?:\.\d{1,2})+\.?(?= [(“\"]?[A-Z])) (?=\S)"
)
_ALONE = re.compile(r"[(\[]?(\d{1,3}|[A-Za-z]|[ivxIVX]{2,4})[.)\]]|(\d{1,2}|[A-Z])(\.\d{1,3})+\.?")
_LABELS = (
    "part|chapter|appendix|annex|section|article|schedule"
    "|teil|kapitel|anhang|partie|chapitre|annexe|parte|capítulo|capitolo|apéndice|hoofdstuk"
)
_SPELT = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen|(?:twen|thir|for)ty[a-z-]*"
LABEL = re.compile(rf"(?i:(?P<label>{_LABELS}|§))(?: ?(?P<count>\d+(?:\.\d+)*|[IVXL]+|[A-Z]|(?i:{_SPELT}))\b[.:]?)?")
_NUMBER = re.compile(
    r"(?P<count>(?:\d{1,2}|[A-Z](?=\.\d))(?:\.\d{1,3})*)\.?|(?P<roman>[IVX]+)\.|(?P<letter>[A-Z])\.?(?= [A-Z])"
)


@dataclass(frozen=True)
class Number:
    marker: str
    """As printed, with any word such as "Chapter"."""
    end: int
    """Where the heading's words begin."""
    parts: tuple[str, ...]
    series: str
    """Is "part", "decimal", "roman" or "letter"."""


def heading_number(text: str) -> Number | None:
    """The number that a heading with this text has, if words follow it."""
    if (match := LABEL.match(text)) and match["count"]:
        series = "part" if match["label"].lower() in ("part", "teil", "partie", "parte") else "decimal"
    elif match := _NUMBER.match(text):
        series = "decimal" if match["count"] else "roman" if match["roman"] else "letter"
    else:
        return None
    if not (space := re.compile(r" (?:[-–—] )?(?=\S)").match(text, match.end())):
        return None
    return Number(match[0], space.end(), tuple((match["count"] or match[0].rstrip(".")).split(".")), series)


def has_bare_number(line: Line) -> bool:
    """As the paragraphs of a judgment have: no stop, but a gap before the sentence."""
    parts = line.parts
    return len(parts) == 2 and parts[0].text.isdecimal() and parts[1].text[0].isupper() and is_wordy(parts[1].text)


def item_marker(line: Line) -> re.Match[str] | None:
    """The bullet or number, with its space. Group 1 is the number."""
    return (
        BULLET.match(line.text)
        or ITEM.match(line.text)
        or (re.match(r"(\d+) ", line.text) if has_bare_number(line) else None)
    )


def is_marker(text: str) -> bool:
    """Whether this alone could mark an item or number a heading."""
    return bool(BULLET.fullmatch(text + " ") or _ALONE.fullmatch(text))
