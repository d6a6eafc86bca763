"""What a summary of these reviews is likely to say: the expected count of each word and word pair in it.

A term is likelier the more reviewers use it, and the more it comes up in statements about the thing rather than in
the reviewer's own story. The constants were chosen on the 28 development products of the Amazon summaries.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np
from scipy.special import gammainc

from cnatar.opinions.extractor import Overlap, Table
from cnatar.opinions.text import Passage, is_prose
from cnatar.opinions.words import NARRATIVE, is_personal, stems

LENGTH = 42.0
"""The words of the summary aimed at. The best overlap with it is somewhat longer."""
PERSONAL_SENTENCE, NARRATIVE_WORD = 0.5, 0.1
"""What these count for, beside an impersonal sentence's other words."""
AGREEMENT = 0.5
"""A term's weight grows with this power of the number of reviews that have it."""
BACKGROUND = 0.5
"""The share of a summary's words that any product's would have."""
PAIRS = 0.6
"""The worth of a word pair, beside a word's."""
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
        return LENGTH * rate * (1 if NARRATIVE.isdisjoint(term.split()) else NARRATIVE_WORD)

    def objective(self, candidates: Sequence[str]) -> Overlap:
        """The expected overlap with a summary in which each term's count is Poisson."""

        def hits(own: list[str], repeats: Table) -> Table:
            worth = np.array([PAIRS if " " in term else 1 for term in own])
            return (worth * gammainc(repeats, [self.expected(term) for term in own]))[:, None]

        return Overlap.of([terms(text) for text in candidates], [cost(text) for text in candidates], [LENGTH], hits)


def cost(text: str) -> float:
    return len(stems(text)) + PERSONAL_COST * is_personal(text) + ROUGH_COST * (not is_prose(text))
