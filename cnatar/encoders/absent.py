"""What stands in for the encoders under `encoders="none"`: the ablation that shows what they are worth."""

from collections.abc import Sequence

import numpy as np

from cnatar.arrays import Floats, Ints


class NoEncoder:
    """Vectors of no dimensions, so that nothing is close to anything."""

    def words(self, texts: Sequence[str], text_of: Ints, starts: Ints, ends: Ints) -> Floats:
        return np.zeros((len(text_of), 0), np.float16)

    def sentences(self, texts: Sequence[str]) -> Floats:
        return np.zeros((len(texts), 0), np.float32)
