"""The model's shape and how it is trained. The defaults suit an hour on one core; `PAPER` holds the paper's values."""

import math
from dataclasses import dataclass, fields
from typing import Any

from cnatar.errors import UsageError

MAX_TOPICS = 400


@dataclass(frozen=True, kw_only=True)
class Architecture:
    vocabulary: int = 4096
    embedding: int = 160
    encoder: int = 128
    """The encoder's width in each direction."""
    decoder: int = 256
    latent: int = 32
    branches: tuple[int, ...] = (4, 4)
    """The children of a topic at each level: (4, 4) is the 1-4-16 tree."""
    variance_floor: float = 1.0
    attention: bool = True
    pointer: bool = True
    """Copy attended words. A sentence being reconstructed is then hidden from the attention, or it would be copied."""

    def __post_init__(self) -> None:
        _check_positive(self, but=())
        if not self.branches or min(self.branches) < 1 or math.prod(self.branches) > MAX_TOPICS:
            raise UsageError(
                f"the branches are {self.branches}; give 1 or more a level, and {MAX_TOPICS} leaves at most"
            )


@dataclass(frozen=True, kw_only=True)
class Schedule:
    steps: int = 12_000
    seed: int = 0
    batch: int = 4
    """Instances a step, each of up to eight reviews of one item."""
    learning_rate: float = 3e-3
    annealing: int = 2000
    """The step at which the KL terms reach their full weight. The Gumbel temperature is at its least by half of it."""
    kl_weight: float = 0.2
    """Their full weight. At 1, the true bound, a small model's codes say too little for it to keep to the reviews."""
    dropout: float = 0.1
    word_dropout: float = 0.1
    discriminate_every: int = 4
    """The discriminator runs on one instance in this many; 0 is the paper's ablation."""
    bag_of_words: float = 0.5
    """The weight of predicting a sentence's words from its code alone, which makes the code topical early."""
    cohesion: float = 0.1
    """The weight of keeping a sentence's code near its topics' centres, which forms topics in few steps."""

    def __post_init__(self) -> None:
        _check_positive(self, but=("seed", "dropout", "word_dropout", "discriminate_every", "bag_of_words", "cohesion"))
        if max(self.dropout, self.word_dropout) >= 1:
            raise UsageError("a dropout rate must be below 1")


def _check_positive(values: Architecture | Schedule, *, but: tuple[str, ...]) -> None:
    for field in fields(values):
        value = getattr(values, field.name)
        if field.type in (int, float) and not (0 < value < math.inf or (value == 0 and field.name in but)):
            raise UsageError(f"{field.name} is {value}; give {'0 or more' if field.name in but else 'more than 0'}")


PAPER: dict[str, Any] = {
    "vocabulary": 30_732,
    "embedding": 200,
    "encoder": 200,
    "decoder": 200,
    "variance_floor": math.exp(0.5),
    "pointer": False,
    "steps": 100_000,
    "batch": 8,
    "learning_rate": 5e-4,  # The authors' released value; the paper's text has 5e-3.
    "annealing": 40_000,
    "kl_weight": 1.0,
    "dropout": 0.2,
    "word_dropout": 0.25,
    "discriminate_every": 1,
    "bag_of_words": 0.0,
    "cohesion": 0.0,
}
