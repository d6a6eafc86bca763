"""A block of the document while it is still lines on pages."""

import re
from dataclasses import dataclass, field

from cnatar.readers.pdf.lines import Line
from cnatar.types.document import Kind


@dataclass(eq=False)
class Passage:
    lines: list[Line]
    kind: Kind = "prose"
    level: int = 0
    marker: str = ""
    skip: int = 0
    """How many of its first characters are the marker or a bullet."""
    furniture: bool = False
    aside: bool = False
    """A footnote, caption, table or figure, past which a paragraph may go on."""
    run_in: bool = False
    """A heading that shares its line with the paragraph."""
    cells: list[tuple[str, list[Line]]] = field(default_factory=list)
    """A row's, each with the name of its column."""

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def page(self) -> int:
        return self.lines[0].page


def letters(text: str) -> str:
    """What two printings of a heading have in common."""
    return re.sub(r"[\W_]+", "", text.casefold())
