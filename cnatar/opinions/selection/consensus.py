"""What a summary of these reviews is likely to say: the expected count of each word and word pair in it.

A term is likelier the more reviewers use it, and the more it comes up in statements about the thing rather than in
the reviewer's own story. The constants were chosen on the 28 development products of the Amazon summaries.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np

from cnatar.opinions.selection.extractor import SENTENCES
from cnatar.opinions.text import Passage, is_prose
from cnatar.opinions.words import NARRATIVE, content, is_personal, stems
from cnatar.stages.select.poisson import Gains

LENGTH = 42.0
"""The words of the summary aimed at. The best overlap with it is somewhat longer."""
PERSONAL_SENTENCE, NARRATIVE_WORD = 0.5, 0.1
"""What these count for, beside an impersonal sentence's other words."""
AGREEMENT = 0.5
"""A term's weight grows with this power of the number of reviews that have it."""
BACKGROUND = 0.5
"""The share of a summary's words that any product's would have."""
REDUNDANCY = 0.5
"""A sentence is not added if over this share of its claim has been said."""
PAIRS = 0.6
"""The worth of a word pair, beside a word's."""
OVERHEAD = 3
"""In words. It favours whole thoughts over scraps."""
PERSONAL_COST, ROUGH_COST = 3.0, 3.0
"""Charged as extra words: for the first person, and for careless typing."""
COMMON_TERMS = 20_000


def terms(text: str) -> list[str]:
    """A sentence's stems, then its pairs of stems."""
    own = stems(text)
    return own + [f"{first} {second}" for first, second in pairwise(own)]


def background(sentences: Iterable[str]) -> dict[str, float]:
    """The commonest terms of impersonal sentences, each with its rate a word."""
    counts = Counter(term for sentence in sentences if not is_personal(sentence) for term in terms(sentence))
    total = sum(count for term, count in counts.items() if " " not in term)
    return {term: round(count / total, 6) for term, count in counts.most_common(COMMON_TERMS)}


class Consensus:
    def __init__(self, passages: Sequence[Passage], common: Mapping[str, float]) -> None:
        weights: defaultdict[str, float] = defaultdict(float)
        reviews: defaultdict[str, set[int]] = defaultdict(set)
        sizes = Counter(passage.review for passage in passages)
        for passage in passages:
            # A long review has more to say, but not in proportion.
            weight = (PERSONAL_SENTENCE if is_personal(passage.text) else 1) / math.sqrt(sizes[passage.review])
            for term in terms(passage.text):
                weights[term] += weight
                reviews[term].add(passage.review)
        for term in weights:
            weights[term] *= len(reviews[term]) ** AGREEMENT
        total = sum(weight for term, weight in weights.items() if " " not in term)
        self._rates = {term: weight / total for term, weight in weights.items()}
        self._common = common

    def expected(self, term: str) -> float:
        rate = (1 - BACKGROUND) * self._rates.get(term, 0) + BACKGROUND * self._common.get(term, 0)
        return (
            LENGTH
            * rate
            * (PAIRS if " " in term else 1)
            * (1 if NARRATIVE.isdisjoint(term.split()) else NARRATIVE_WORD)
        )

    def choose(self, candidates: Sequence[str]) -> list[int]:
        """Greedily, the candidates with the best expected F-measure against that summary. None repeats another."""
        numbers: dict[str, int] = {}
        uses = [
            (row, numbers.setdefault(term, len(numbers))) for row, text in enumerate(candidates) for term in terms(text)
        ]
        sentence, term = np.array(uses, np.int64).reshape(-1, 2).T
        gains = Gains(sentence, term, np.array([self.expected(term) for term in numbers]), len(candidates))
        costs, claims = (
            np.array([cost(text) for text in candidates]),
            [content(text) or frozenset(stems(text)) for text in candidates],
        )
        chosen: list[int] = []
        hits, size, said = 0.0, LENGTH, set[str]()
        while len(chosen) < min(SENTENCES, len(candidates)):
            fresh = [
                len(own & said) <= REDUNDANCY * len(own) and not any(claims[one] <= own for one in chosen)
                for own in claims
            ]
            best = int(np.where(fresh, gains.values / (costs + OVERHEAD), -1).argmax())
            if not fresh[best] or gains.values[best] / costs[best] < hits / size:
                break
            chosen.append(best)
            hits, size, said = hits + gains.values[best], size + costs[best], said | claims[best]
            gains.spend(best)
        return chosen


def cost(text: str) -> float:
    return len(stems(text)) + PERSONAL_COST * is_personal(text) + ROUGH_COST * (not is_prose(text))
