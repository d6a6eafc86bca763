"""What a unit cannot be read without: the sentence that it refers to, its lead-in, or what it leads into."""

from collections.abc import Sequence

from cnatar.lexicons import phrases
from cnatar.types.analysis import Sentence

_OPENING = 60  # Characters, which hold any opening phrase.
_COLONS = (":", "：")
_PEOPLE = {"he", "she", "they"}


class Companions:
    def __init__(self, units: Sequence[Sentence], language: str) -> None:
        self.before = [-1] * len(units)
        """The unit that each leans on, or -1."""
        self.after: dict[int, list[int]] = {}
        """For a lead-in that ends in a colon, its code blocks, its rows, or the first sentence of each item."""
        last: dict[tuple[int, int | None], int] = {}
        openings = [phrases(language, "sentences").found(unit.text[:_OPENING]) for unit in units]
        for place, unit in enumerate(units):
            opens = (unit.document, unit.paragraph) not in last
            last[unit.document, unit.paragraph] = place
            lead_in = last.get((unit.document, unit.lead_in), -1) if opens else -1
            if lead_in >= 0 and units[lead_in].text.endswith(_COLONS):
                self.before[place] = lead_in
                self.after.setdefault(lead_in, []).append(place)
            elif place and _refers_to(unit, units[place - 1], openings[place]):
                # A second "She" needs the sentence that names her, and not the first "She".
                same = _PEOPLE & openings[place] & openings[place - 1] and self.before[place - 1] >= 0
                self.before[place] = self.before[place - 1] if same else place - 1


def _refers_to(unit: Sentence, previous: Sentence, opening: set[str]) -> bool:
    if unit.kind in ("heading", "code", "row") or previous.kind == "heading" or previous.furniture:
        return False
    if (unit.document, unit.section) != (previous.document, previous.section):
        return False
    return "referring" in opening and "standalone" not in opening
