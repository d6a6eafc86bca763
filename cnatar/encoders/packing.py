"""Laying sequences of word pieces end to end, so that no work is spent on padding."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from cnatar.types.arrays import Ints, spans


@dataclass(frozen=True)
class Sequences:
    """Sequences to encode, and which of their pieces to sum into each of `count` vectors."""

    pieces: Ints
    """Every sequence's piece ids, concatenated."""
    lengths: Ints
    readers: Ints
    """Vector `readers[i]` takes in the piece at `read[i]`."""
    read: Ints
    count: int
    unit: Literal["word", "sentence"]

    @property
    def output(self) -> int:
        """Which of the model's two outputs is read: words take the summed layers, sentences the last."""
        return 0 if self.unit == "word" else 1

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.lengths) - self.lengths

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
        pieces[slots], places[slots] = self.pieces[source], spans(np.zeros_like(lengths), lengths)
        readers, first = self._by_piece
        uses = first[source + 1] - first[source]
        shape = (len(rows), width)
        return Pack(
            pieces.reshape(shape), places.reshape(shape), slots.repeat(uses), readers[spans(first[source], uses)]
        )


@dataclass(frozen=True)
class Pack:
    pieces: Ints
    places: Ints
    wanted: Ints
    readers: Ints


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
