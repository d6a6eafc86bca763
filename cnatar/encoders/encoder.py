"""From sentences to word pieces, and from the pieces' states back to words and sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Protocol

import numpy as np

from cnatar.encoders.model_folder import ModelFolder
from cnatar.encoders.packing import Sequences
from cnatar.types.arrays import Floats, Ints, spans


class Backend(Protocol):
    def run(self, sequences: Sequences) -> Floats:
        """Word vectors at unit length in half precision; sentence vectors as plain sums. -> (sequences.count, d)"""


@dataclass(frozen=True)
class Windows:
    """Texts as the model takes them: cut to its length, each window between the special pieces."""

    pieces: Ints
    lengths: Ints
    text: Ints
    """The text of each window."""
    inner: Ints
    """Where the texts' own pieces stand in `pieces`."""


class Encoder:
    def __init__(self, folder: ModelFolder, backend: Backend) -> None:
        self.folder, self.backend = folder, backend
        framed = folder.tokenizer.encode("a")
        own = [place for place, sequence in enumerate(framed.sequence_ids) if sequence is not None]
        self._before, self._after = framed.ids[: own[0]], framed.ids[own[-1] + 1 :]

    def words(self, texts: Sequence[str], text_of: Ints, starts: Ints, ends: Ints) -> Floats:
        """The unit vector of each word `texts[text_of[i]][starts[i]:ends[i]]`, each text being encoded alone.

        It is the sum of the last four layers over the word's pieces. -> (words, d)
        """
        encodings = self.folder.tokenizer.encode_batch(list(texts), add_special_tokens=False)
        windows = self.windows([encoding.ids for encoding in encodings])
        origins = np.cumsum([0, *(len(text) + 1 for text in texts)])
        offsets = np.fromiter(chain.from_iterable(chain.from_iterable(e.offsets for e in encodings)), np.int64)
        offsets = offsets.reshape(-1, 2) + origins[:-1].repeat([len(encoding) for encoding in encodings] or 0)[:, None]
        first = np.searchsorted(offsets[:, 1], origins[text_of] + starts, side="right")
        sizes = np.maximum(np.searchsorted(offsets[:, 0], origins[text_of] + ends) - first, 0)
        readers, read = np.arange(len(sizes)).repeat(sizes), windows.inner[spans(first, sizes)]
        return self.backend.run(Sequences(windows.pieces, windows.lengths, readers, read, len(sizes), unit="word"))

    def sentences(self, texts: Sequence[str]) -> Floats:
        """Unit vectors, pooled as sentence-transformers pools them. A long text is read whole. -> (texts, d)"""
        encodings = self.folder.tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)
        windows = self.windows([encoding.ids for encoding in encodings])
        sizes = np.ones_like(windows.lengths) if self.folder.pools_first_piece else windows.lengths
        read = spans(np.cumsum(windows.lengths) - windows.lengths, sizes)
        sequences = Sequences(
            windows.pieces, windows.lengths, windows.text.repeat(sizes), read, len(texts), unit="sentence"
        )
        return self.folder.project(
            self.backend.run(sequences) / np.bincount(sequences.readers).astype(np.float32)[:, None]
        )

    def windows(self, texts: Sequence[list[int]]) -> Windows:
        room = self.folder.length - len(self._before) - len(self._after)
        pieces: list[int] = []
        lengths, owners = [], []
        for owner, own in enumerate(texts):
            count = max(1, -(-len(own) // room))
            for window in range(count):  # Equal windows, so that none is left a stub without context.
                part = own[len(own) * window // count : len(own) * (window + 1) // count]
                pieces += self._before + part + self._after
                lengths.append(len(self._before) + len(part) + len(self._after))
                owners.append(owner)
        sizes = np.array(lengths, np.int64)
        inner = spans(np.cumsum(sizes) - sizes + len(self._before), sizes - (self.folder.length - room))
        return Windows(np.array(pieces, np.int64), sizes, np.array(owners, np.int64), inner)
