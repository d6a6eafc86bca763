"""What stands in for the encoders in the ablations that show what they are worth."""

import hashlib
import re
from collections.abc import Iterable, Sequence

import numpy as np

from cnatar.types.arrays import Floats, Ints, unit

WIDTH = 512
STEM = 5  # Letters.


class NoEncoder:
    """Vectors of no dimensions, so that nothing is close to anything."""

    def words(self, texts: Sequence[str], text_of: Ints, starts: Ints, ends: Ints) -> Floats:
        return np.zeros((len(text_of), 0), np.float16)

    def sentences(self, texts: Sequence[str]) -> Floats:
        return np.zeros((len(texts), 0), np.float32)


class Spelling(NoEncoder):
    """Spelling in place of meaning: words with one stem get one random vector, and a sentence is a bag of stems."""

    def words(self, texts: Sequence[str], text_of: Ints, starts: Ints, ends: Ints) -> Floats:
        words = (texts[text][start:end] for text, start, end in zip(text_of, starts, ends, strict=True))
        return unit(_signs(words)).astype(np.float16)

    def sentences(self, texts: Sequence[str]) -> Floats:
        return unit(np.array([_signs(re.findall(r"\w{4,}", text)).sum(axis=0) for text in texts]))


def _signs(words: Iterable[str]) -> Floats:
    bits = b"".join(hashlib.sha512(ascii(word.lower()[:STEM]).encode()).digest() for word in words)
    return np.unpackbits(np.frombuffer(bits, np.uint8)).reshape(-1, WIDTH).astype(np.float32) - 0.5
