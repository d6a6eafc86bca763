"""Vectors that need no model: from spelling, for `fast`, and of nothing at all, for an ablation."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from cnatar.types.arrays import Floats, Ints, unit

WIDTH = 512
STEM = 5  # Letters.
_WORD = re.compile(r"[\u3400-\u9fff]|[^\s!-/:-@\[-`{-~\u2000-\u206f\u3000-\u303f\u3400-\u9fff]{3,}")


@dataclass(frozen=True)
class Spelling:
    """Words that begin alike mean the same, and no others do. A sentence is the sum of its words.

    So a word's vector has one 1 among endless zeros, and only its place is kept: (words, 1), in integers.
    """

    def words(self, texts: Sequence[str], text_of: Ints, starts: Ints, ends: Ints) -> Ints:
        spans = zip(text_of.tolist(), starts.tolist(), ends.tolist(), strict=True)
        return _places(texts[text][start:end] for text, start, end in spans)[:, None]

    def sentences(self, texts: Sequence[str]) -> Floats:
        words = [_WORD.findall(text) for text in texts]
        text_of = np.repeat(np.arange(len(texts)), np.fromiter(map(len, words), np.int64))
        return _sums(_places(word for own in words for word in own), text_of, len(texts))

    def words_and_sentences(self, texts: Sequence[str], text_of: Ints, starts: Ints, ends: Ints) -> tuple[Ints, Floats]:
        words = self.words(texts, text_of, starts, ends)
        return words, _sums(words[:, 0], text_of, len(texts))


@dataclass(frozen=True)
class NoEncoder:
    """Vectors of no dimensions, so that nothing is close to anything."""

    def words(self, texts: Sequence[str], text_of: Ints, starts: Ints, ends: Ints) -> Floats:
        return np.zeros((len(text_of), 0), np.float16)

    def sentences(self, texts: Sequence[str]) -> Floats:
        return np.zeros((len(texts), 0), np.float32)

    def words_and_sentences(
        self, texts: Sequence[str], text_of: Ints, starts: Ints, ends: Ints
    ) -> tuple[Floats, Floats]:
        return self.words(texts, text_of, starts, ends), self.sentences(texts)


def _places(words: Iterable[str]) -> Ints:
    return np.array([crc32(word[:STEM].lower().encode("utf-8", "replace")) for word in words], np.uint32)


def _sums(places: Ints, text_of: Ints, count: int) -> Floats:
    """Folded to WIDTH dimensions, with signs, so that words which collide cancel as often as they agree."""
    signs = (places >> 31) - 0.5
    return unit(
        np.bincount(text_of * WIDTH + places % WIDTH, signs, count * WIDTH).reshape(-1, WIDTH).astype(np.float32)
    )
