"""A document's units as the blocks of a page: paragraphs, headings, items, code and tables."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby

from cnatar.types.ranking import Ranking
from cnatar.writers.units import Unit, in_order, is_title

_CHUNK = 40  # Units. A browser lays out only the chunks that are near the screen.
_COLUMN = re.compile(r"(?:^|; )([^:;]{1,80}): ")


@dataclass(frozen=True)
class Block:
    start: int
    """Its first unit's place on the page."""
    units: Sequence[Unit]
    continues: bool = False
    """It goes on from the block before, which was too long for one chunk."""
    columns: Sequence[str] = ()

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

    def cells(self, row: Unit) -> list[str]:
        """A row's text under `columns`, or whole if it does not part that way."""
        names = "|".join(map(re.escape, self.columns))
        before, *pairs = re.split(f"(?:^|; )({names}): ", row.text)
        cells = dict(zip(pairs[::2], pairs[1::2], strict=True))
        if before or not self.columns or len(cells) * 2 < len(pairs):
            return [row.text]
        return [cells.get(name, "") for name in self.columns]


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
    for run in chain.from_iterable(map(_tables, runs)):
        columns = _columns(run) if run[0].kind == "row" else ()
        chunks = layout.documents.setdefault(run[0].document, [[]])
        for start in range(0, len(run), _CHUNK):
            block = Block(len(layout.units), run[start : start + _CHUNK], start > 0, columns)
            if chunks[-1] and block.start - chunks[-1][0].start >= _CHUNK:
                chunks.append([])
            chunks[-1].append(block)
            layout.blocks.append(block)
            layout.units += block.units
    return layout


def _block_key(unit: Unit) -> tuple[object, ...]:
    return unit.document, unit.speaker, "row" if unit.kind == "row" else unit.paragraph


def _tables(run: list[Unit]) -> Iterator[list[Unit]]:
    """Two tables with nothing between them part where the column names change."""
    start = 0
    if run[0].kind == "row":
        names = set(_COLUMN.findall(run[0].text))
        for place, row in enumerate(run):
            if names and (own := set(_COLUMN.findall(row.text))) and names.isdisjoint(own):
                yield run[start:place]
                start, names = place, own
    yield run[start:]


def _columns(rows: Sequence[Unit]) -> list[str]:
    """The names that recur, which a cell's own "; word: " seldom does. A row leaves its empty cells out."""
    found = [list(dict.fromkeys(_COLUMN.findall(row.text))) for row in rows]
    counts = Counter(name for names in found for name in names)
    columns: dict[str, None] = {}
    for names in sorted(found, key=len, reverse=True):
        columns |= {name: None for name in names if counts[name] > 1 or len(rows) < 4}
    return list(columns) if len(columns) > 1 else []
