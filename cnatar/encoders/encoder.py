"""From sentences to word pieces, and from the pieces' states back to words and sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Protocol

import numpy as np

from cnatar.encoders.heads import Head, classifier_head, sentence_head
from cnatar.encoders.model_folder import ModelFolder
from cnatar.encoders.packing import Sequences
from cnatar.types.arrays import Floats, Ints, spans

_NONE = np.zeros(0, np.int64)


class Backend(Protocol):
    def run(self, sequences: Sequences) -> tuple[Floats, Floats]:
        """The words' vectors, at unit length in half precision, and the sentences', as plain sums."""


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

    @property
    def labels(self) -> list[str]:
        """A classifier's, in the order of its logits."""
        return self.folder.labels

    def words(self, texts: Sequence[str], text_of: Ints, starts: Ints, ends: Ints) -> Floats:
        """The unit vector of each word `texts[text_of[i]][starts[i]:ends[i]]`, each text being encoded alone.

        It is the sum of the last four layers over the word's pieces. -> (words, d)
        """
        return self.backend.run(self._reading_words(texts, text_of, starts, ends)[1])[0]

    def sentences(self, texts: Sequence[str]) -> Floats:
        """Unit vectors, pooled as sentence-transformers pools them. A long text is read whole. -> (texts, d)"""
        encodings = self.folder.tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)
        windows = self.windows([encoding.ids for encoding in encodings])
        unread = Sequences(windows.pieces, windows.lengths, _NONE, _NONE, 0, 0)
        return self._with_head(unread, windows.text, self._sentence_head)[1]

    def words_and_sentences(
        self, texts: Sequence[str], text_of: Ints, starts: Ints, ends: Ints
    ) -> tuple[Floats, Floats]:
        """Both, from one pass."""
        windows, sequences = self._reading_words(texts, text_of, starts, ends)
        return self._with_head(sequences, windows.text, self._sentence_head)

    def logits(self, texts: Sequence[str], second: Sequence[str] | None = None) -> Floats:
        """A classifier's, of each text or pair. What is over the model's length is cut. -> (texts, labels)"""
        inputs = list(texts if second is None else zip(texts, second, strict=True))
        encodings = self.folder.cutting_tokenizer.encode_batch_fast(inputs)
        pieces = np.fromiter(chain.from_iterable(e.ids for e in encodings), np.int64)
        types = np.fromiter(chain.from_iterable(e.type_ids for e in encodings), np.int64) * self.folder.has_types
        unread = Sequences(pieces, np.fromiter(map(len, encodings), np.int64), _NONE, _NONE, 0, 0, types)
        return self._with_head(unread, np.arange(len(inputs)), self._classifier_head)[1]

    def probabilities(self, texts: Sequence[str], second: Sequence[str] | None = None) -> Floats:
        """The softmax of `logits`, or the sigmoid where there is one label."""
        from scipy.special import expit, softmax

        logits = self.logits(texts, second)
        return expit(logits) if logits.shape[1] == 1 else softmax(logits, axis=1)

    @cached_property
    def _sentence_head(self) -> Head:
        return sentence_head(self.folder)

    @cached_property
    def _classifier_head(self) -> Head:
        return classifier_head(self.folder)

    def _reading_words(
        self, texts: Sequence[str], text_of: Ints, starts: Ints, ends: Ints
    ) -> tuple[Windows, Sequences]:
        encodings = self.folder.tokenizer.encode_batch(list(texts), add_special_tokens=False)
        windows = self.windows([encoding.ids for encoding in encodings])
        origins = np.cumsum([0, *(len(text) + 1 for text in texts)])
        offsets = np.fromiter(chain.from_iterable(chain.from_iterable(e.offsets for e in encodings)), np.int64)
        offsets = offsets.reshape(-1, 2) + origins[:-1].repeat([len(encoding) for encoding in encodings] or 0)[:, None]
        first = np.searchsorted(offsets[:, 1], origins[text_of] + starts, side="right")
        sizes = np.maximum(np.searchsorted(offsets[:, 0], origins[text_of] + ends) - first, 0)
        readers, read = np.arange(len(sizes)).repeat(sizes), windows.inner[spans(first, sizes)]
        return windows, Sequences(windows.pieces, windows.lengths, readers, read, len(sizes), 0)

    def _with_head(self, sequences: Sequences, text: Ints, head: Head) -> tuple[Floats, Floats]:
        """The words that `sequences` reads, and what `head` makes of each text. `text` is each sequence's."""
        sizes = np.ones_like(sequences.lengths) if head.reads_first_piece else sequences.lengths
        readers = np.concatenate([sequences.readers, sequences.words + text.repeat(sizes)])
        read = np.concatenate([sequences.read, spans(sequences.starts, sizes)])
        counts = np.bincount(text, sizes).astype(np.float32)
        words, sums = self.backend.run(replace(sequences, readers=readers, read=read, sentences=len(counts)))
        return words, head(sums / counts[:, None])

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
