"""A question, with all that the models have to say of it."""

from dataclasses import dataclass, field

import numpy as np

from cnatar.types.arrays import Floats, Ints


@dataclass(frozen=True)
class Query:
    text: str
    vector: Floats
    rescored: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    """The units that a cross-encoder has read. Units are the sentences, code blocks and rows, in document order."""
    logits: Floats = field(default_factory=lambda: np.zeros(0))
    """What it made of each."""
