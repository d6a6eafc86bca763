"""The chosen sentences under their headings, with the gaps marked. Markdown and the summary page both show this."""

from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter

from cnatar.types.ranking import Ranking
from cnatar.writers.units import Unit, in_order, is_title, key

GAP = "[…]"


@dataclass(frozen=True)
class Heading:
    level: int
    text: str


@dataclass(frozen=True)
class Passage:
    """What is kept of one block."""

    first: "Unit | None" = None
    """None where whole blocks are left out."""
    texts: list[str | None] = field(default_factory=lambda: [None])
    """Its sentences, with None for each gap."""


Part = Heading | Passage


def digest(ranking: Ranking, shown: Ranking, *, with_id: bool = False, by_speaker: bool = False) -> list[Part]:
    """`shown` is a cut of the full `ranking`. Under `by_speaker` the speakers stand for the headings."""
    chosen, parts = set(map(key, shown)), list[Part]()
    for number, run in groupby(in_order(ranking), attrgetter("document")):
        document, units = ranking.documents[number], list(run)
        if chosen.isdisjoint(map(key, units)):
            continue
        names = [document.title, document.id if with_id or len(ranking.documents) > 1 else None]
        if name := " · ".join(filter(None, names)):
            parts.append(Heading(1, name))
        parts += _body([unit for unit in units if not is_title(unit, ranking)], chosen, by_speaker)
    return parts


def _body(units: list[Unit], chosen: set[tuple[int, int]], by_speaker: bool) -> list[Part]:
    if by_speaker:
        turn = {name: place for place, name in enumerate(dict.fromkeys([None, *(unit.speaker for unit in units)]))}
        units = sorted(units, key=lambda unit: turn[unit.speaker])
    parts: list[Part] = []
    above: tuple[str, ...] = ()  # The headings that have been written and still apply.
    for section, run in groupby(units, lambda u: (u.speaker,) * bool(u.speaker) if by_speaker else u.section):
        blocks = [list(block) for _, block in groupby(run, attrgetter("paragraph"))]
        passages: list[Part] = []
        for block in blocks:
            # A section's own heading is written from `section`, which has its number.
            if not (section and block is blocks[0] and block[0].kind == "heading" and not by_speaker):
                _add(passages, _passage(block, chosen))
        while above != section[: len(above)]:
            above = above[:-1]
        if any(key(unit) in chosen for block in blocks for unit in block):
            parts += [Heading(min(depth + 2, 6), section[depth]) for depth in range(len(above), len(section))]
            parts += passages
            above = section
        elif passages:
            _add(parts, Passage())
    return parts


def _passage(block: list[Unit], chosen: set[tuple[int, int]]) -> Passage:
    texts: list[str | None] = []
    for is_kept, run in groupby(block, lambda unit: key(unit) in chosen):
        texts += [unit.text for unit in run] if is_kept else [None]
    return Passage(next((unit for unit in block if key(unit) in chosen), None), texts)


def _add(parts: list[Part], passage: Passage) -> None:
    """Two gaps never meet."""
    before = parts[-1] if parts else None
    if isinstance(before, Passage) and before.texts[-1] is None and passage.texts[0] is None:
        if passage.first is None:
            return
        if before.first is None:
            parts.pop()
    parts.append(passage)
