"""A question, as the embed stage has read it."""

from collections.abc import Sequence
from dataclasses import dataclass

from cnatar.types.arrays import Floats


@dataclass(frozen=True)
class Query:
    text: str
    lemmas: Sequence[str]
    vector: Floats
