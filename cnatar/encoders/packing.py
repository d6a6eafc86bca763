"""Laying sequences of word pieces end to end, so that no work is spent on padding."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cnatar.types.arrays import Ints, spans

LONGEST = 512  # Pieces in a sequence. The second text of a pair has its places counted from here.


@dataclass(frozen=True)
class Sequences:
    """Sequences to encode, and which of their pieces to sum into each word's and each sentence's vector."""

    pieces: Ints
    """Every sequence's piece ids, concatenated."""
    lengths: Ints
    readers: Ints
    """Vector `readers[i]` takes in the piece at `read[i]`. The words' vectors are numbered before the sentences'."""
    read: Ints
    words: int
    sentences: int
    types: Ints | int = 0
    """1 for each piece of a pair's second text."""

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def _places(self) -> Ints:
        return spans(np.zeros_like(self.lengths), self.lengths) + LONGEST * self.types

    @cached_property
    def _by_piece(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.read, kind="stable")
        return self.readers[order], np.searchsorted(self.read[order], np.arange(len(self.pieces) + 1))

    def pack(self, rows: Sequence[Sequence[int]], multiple: int = 1) -> "Pack":
        """The arrays for one forward pass over these rows of sequences, padded to a `multiple`."""
        members = np.concatenate(list(rows))
        lengths = self.lengths[members]
        filled = np.add.reduceat(lengths, np.cumsum([0, *map(len, rows[:-1])]))
        width = -(-filled.max() // multiple) * multiple
        source = spans(self.starts[members], lengths)
        slots = spans(np.arange(len(rows)) * width, filled)
        pieces, places = np.zeros((2, len(rows) * width), np.int64)  # Padding is sentences of one piece each.
        pieces[slots], places[slots] = self.pieces[source], self._places[source]
        by_piece, first = self._by_piece
        uses = first[source + 1] - first[source]
        wanted, readers = slots[uses > 0], by_piece[spans(first[source], uses)]
        read = np.arange(len(wanted)).repeat(uses[uses > 0]) + len(wanted) * (readers >= self.words)
        return Pack(pieces.reshape(-1, width), places.reshape(-1, width), wanted, readers, read)


@dataclass(frozen=True)
class Pack:
    pieces: Ints
    places: Ints
    wanted: Ints
    readers: Ints
    read: Ints
    """Vector `readers[i]` takes in this row of the model's two outputs, stacked: the summed layers, then the last."""


def even_rows(lengths: Ints, width: int) -> list[list[int]]:
    """Share the sequences among rows of about `width` pieces: longest first, each into the emptiest row."""
    rows: list[list[int]] = [[] for _ in range(-(-int(np.minimum(lengths, width).sum()) // width))]
    loads = [(0, row) for row in range(len(rows))]
    sizes = lengths.tolist()
    for sequence in np.argsort(-lengths, kind="stable").tolist():
        load, row = loads[0]
        rows[row].append(sequence)
        heapq.heapreplace(loads, (load + sizes[sequence], row))
    return rows
