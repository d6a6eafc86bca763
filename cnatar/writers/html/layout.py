"""A document's units as the blocks of a page: paragraphs, headings, items, code and tables."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby

from cnatar.types.ranking import Ranking
from cnatar.writers.html.tables import Table, table, tables
from cnatar.writers.units import Unit, in_order, is_title

_CHUNK = 40  # Units. A browser lays out only the chunks that are near the screen.


@dataclass(frozen=True)
class Block:
    start: int
    """Its first unit's place on the page."""
    units: Sequence[Unit]
    continues: bool = False
    """It goes on from the block before, which was too long for one chunk."""
    table: Table | None = None

    @property
    def first(self) -> Unit:
        return self.units[0]

    @property
    def depth(self) -> int:
        """A heading's, from 1."""
        return len(self.first.section) or 1

    @property
    def text(self) -> str:
        return " ".join(filter(None, [self.first.marker, *(unit.text for unit in self.units)]))


@dataclass
class Layout:
    title: Block | None = None
    documents: dict[int, list[list[Block]]] = field(default_factory=dict)
    """Each one's chunks."""
    blocks: list[Block] = field(default_factory=list)
    units: list[Unit] = field(default_factory=list)


def lay_out(ranking: Ranking) -> Layout:
    runs = [list(run) for _, run in groupby(in_order(ranking), _block_key)]
    layout = Layout()
    if len(ranking.documents) == 1 and (title := next((run for run in runs if is_title(run[0], ranking)), None)):
        runs.remove(title)
        layout.title = Block(0, title)
        layout.blocks, layout.units = [layout.title], list(title)
    for run in chain.from_iterable(tables(run) if run[0].kind == "row" else [run] for run in runs):
        whole = table(run) if run[0].kind == "row" else None
        chunks = layout.documents.setdefault(run[0].document, [[]])
        for start in range(0, len(run), _CHUNK):
            part = whole and Table(whole.names, whole.cells[start : start + _CHUNK])
            block = Block(len(layout.units), run[start : start + _CHUNK], start > 0, part)
            if chunks[-1] and block.start - chunks[-1][0].start >= _CHUNK:
                chunks.append([])
            chunks[-1].append(block)
            layout.blocks.append(block)
            layout.units += block.units
    return layout


def _block_key(unit: Unit) -> tuple[object, ...]:
    return unit.document, unit.speaker, "row" if unit.kind == "row" else unit.paragraph
