"""What a font's name, and the widths of the words set in it, say about it."""

import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field

_SUBSET = re.compile(r"^[A-Z]{6}\+|~\w+$")
_BOLD = re.compile(
    r"(?i:bold|black|heavy|demi|-medi(?!um)|^(cm|sf|ec)\w*bx|^cmb\d|lin(libertine|biolinum)\w?b)|[.-]Bd?$"
)
_ITALIC = re.compile(r"(?i:ital|obli|slant|^(cm|sf|ec)\w*(ti|sl)\d|lin(libertine|biolinum)\w{0,2}i$)|[a-z.-]It?$")
_FIXED = re.compile(r"(?i)courier|mono(?!type)|nimbusmon|consol|menlo|(cm|sf|tx|cmsl)tt")
_MATHS = re.compile(r"(?i)math|symbol|^(cm(mi|sy|ex|bsy)|ms[ab]m|r?[tp]x(mi|sy|ex)|mt(mi|sy|ex|-extra)|eu[fs]m)")


@dataclass(slots=True)
class Font:
    name: str
    bold: bool
    italic: bool
    maths: bool
    fixed: bool
    """Every character has the same width."""
    listing: bool = False
    """It is of fixed width in a document that was not typed throughout, and so sets code."""
    widths: dict[str, float] = field(default_factory=dict, repr=False)
    """Of the characters that have been measured, in ems."""
    advances: dict[str, float] = field(default_factory=dict, repr=False)
    """The mean width of a character, in ems, in some of its words."""

    def measure(self) -> None:
        """Many fonts have no telling name, and the flag for a fixed pitch is often wrong."""
        if len(self.advances) >= 8 and not self.fixed:
            self.fixed = _alike(list(self.advances.values()))


class Fonts(dict[bytes, Font]):
    """A document's fonts, by their names in the file."""

    def __missing__(self, key: bytes) -> Font:
        name = _SUBSET.sub("", key.decode("latin-1"))
        bold, italic, maths, fixed = (bool(pattern.search(name)) for pattern in (_BOLD, _ITALIC, _MATHS, _FIXED))
        self[key] = Font(name, bold, italic, maths, fixed)
        return self[key]


def _alike(widths: Sequence[float]) -> bool:
    middle = statistics.median(widths)
    return sum(abs(width - middle) < 0.004 for width in widths) > 0.7 * len(widths)
