"""Training instances: up to eight reviews of one item, drawn afresh at each step."""

import hashlib
import json
from collections.abc import Iterable, Sequence

import numpy as np
from tokenizers import Tokenizer

from cnatar.errors import DocumentError
from cnatar.opinions.recursum import vocabulary
from cnatar.opinions.text import passages

REVIEWS = 8
MAX_SENTENCES = 50
MIN_TOKENS = 3
MAX_WEIGHT = 16
"""An item is drawn in proportion to its reviews, up to this many, so that best sellers don't fill every batch."""
FEW, POOL = 4, 32
"""Items with fewer than FEW reviews are pooled, POOL reviews at a time: they teach no consensus, but many words."""


class Corpus:
    def __init__(self, items: Sequence[Sequence[str]]) -> None:
        self._items = [[[passage.text for passage in passages([review])] for review in item] for item in items]
        self.digest = hashlib.sha256(json.dumps(items).encode()).hexdigest()

    def sentences(self) -> Iterable[str]:
        return (sentence for item in self._items for review in item[:MAX_WEIGHT] for sentence in review)

    def encode(self, tokenizer: Tokenizer) -> "Instances":
        def usable(review: list[str]) -> list[list[int]]:
            encoded = vocabulary.encode(tokenizer, review)
            return [tokens for tokens in encoded if MIN_TOKENS <= len(tokens) <= vocabulary.MAX_TOKENS]

        items = [list(filter(None, map(usable, item))) for item in self._items]
        strays = [review for item in items if len(item) < FEW for review in item]
        pools = [strays[start : start + POOL] for start in range(0, len(strays), POOL)]
        return Instances([item for item in items if len(item) >= FEW] + pools)


class Instances:
    def __init__(self, items: list[list[list[list[int]]]]) -> None:
        if not items:
            raise DocumentError("empty", "no review has a sentence to learn from; check the text field")
        self._items = items
        weights = np.array([min(len(item), MAX_WEIGHT) for item in items])
        self._shares = weights / weights.sum()

    def draw(self, count: int, random: np.random.Generator) -> list[list[list[int]]]:
        batch = []
        for number in random.choice(len(self._items), count, p=self._shares):
            item = self._items[number]
            reviews = random.choice(len(item), min(REVIEWS, len(item)), replace=False)
            batch.append([sentence for review in reviews for sentence in item[review]][:MAX_SENTENCES])
        return batch
