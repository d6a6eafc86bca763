"""Choosing a summary's sentences: a beam search for the greatest word overlap (the paper's section 3.3)."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from cnatar.opinions.text import clean
from cnatar.opinions.words import stems

BEAM = 8
SENTENCES = 6
REDUNDANCY = 0.6
"""A sentence is not added if more than this share of its words is in the summary already."""


def by_rouge1(candidates: Sequence[str], reviews: Sequence[str]) -> list[int]:
    """At most SENTENCES candidates that have the best ROUGE-1 F against each review, averaged."""
    bags = [Counter(stems(candidate)) for candidate in candidates]
    targets = [bag for review in reviews if (bag := Counter(stems(clean(review))))]
    terms = list(dict.fromkeys(term for bag in bags for term in bag))
    counts, wanted = (np.array([[bag[term] for term in terms] for bag in own], np.int32) for own in (bags, targets))
    sizes, lengths = counts.sum(1), np.array([target.total() for target in targets])

    def f_measure(chosen: tuple[int, ...]) -> float:
        said = counts[list(chosen)].sum(0)
        hits = np.minimum(said[said > 0], wanted[:, said > 0]).sum(1)
        return float((2 * hits / (said.sum() + lengths)).mean())

    def extended(chosen: tuple[int, ...]) -> list[tuple[int, ...]]:
        fresh = (np.minimum(counts, counts[list(chosen)].sum(0)).sum(1) <= REDUNDANCY * sizes) & (sizes > 0)
        return [tuple(sorted((*chosen, option))) for option in np.flatnonzero(fresh).tolist()]

    beam: list[tuple[int, ...]] = [()]
    best: list[tuple[int, ...]] = []
    for _ in range(SENTENCES):
        longer = dict.fromkeys(option for chosen in beam for option in extended(chosen))
        beam = sorted(longer, key=f_measure, reverse=True)[:BEAM]
        best += beam[:1]
    return list(max(best, key=f_measure, default=()))
