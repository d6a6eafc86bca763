"""Choosing a summary's sentences: a beam search for the greatest word overlap (the paper's section 3.3)."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cnatar.opinions.text import clean
from cnatar.opinions.words import stems

BEAM = 8
SENTENCES = 6
REDUNDANCY = 0.6
"""A sentence is not added if more than this share of its words is in the summary already."""
_REPEATS = 40
"""No word earns anything for occurring more often than this in a summary."""

Table = NDArray[np.float32]


def count(sentences: Sequence[Collection[str]]) -> tuple[list[str], Table]:
    """The distinct terms, and how often each sentence has each. -> (sentences, terms)"""
    terms = list(dict.fromkeys(term for sentence in sentences for term in sorted(sentence)))
    column = {term: number for number, term in enumerate(terms)}
    counts = np.zeros((len(sentences), len(terms)), np.float32)
    for row, sentence in zip(counts, sentences, strict=True):
        np.add.at(row, [column[term] for term in sentence], 1)
    return terms, counts


@dataclass(frozen=True)
class Overlap:
    """The mean F-measure of a set of candidates against some targets. Each repeat of a term is a feature of its own."""

    counts: Table  # (candidates, terms)
    costs: Table  # (candidates,), in words
    term: NDArray[np.intp]  # (features,)
    repeat: Table  # (features,), from 1
    hits: Table  # (features, targets)
    lengths: Table  # (targets,)

    @classmethod
    def of(
        cls,
        candidates: Sequence[Sequence[str]],
        costs: Sequence[float],
        lengths: Sequence[float],
        hits: Callable[[list[str], Table], NDArray[Any]],
    ) -> "Overlap":
        """`hits` says what the given repeat of each term earns in each target."""
        terms, counts = count(candidates)
        most = np.sort(counts, axis=0)[-SENTENCES:].sum(0)
        term, repeat = np.nonzero(np.arange(_REPEATS) < most[:, None])
        repeats = (repeat + 1).astype(np.float32)
        earned = hits([terms[number] for number in term], repeats).astype(np.float32)
        useful = earned.max(1, initial=0) > 1e-3
        sizes = np.array(costs, np.float32), np.array(lengths, np.float32)
        return cls(counts, sizes[0], term[useful], repeats[useful], earned[useful], sizes[1])

    def extended(self, chosen: Sequence[int], options: Sequence[int]) -> Table:
        """The score of `chosen` with each of `options` added. -> (options,)"""
        totals = self.counts[options] + self.counts[list(chosen)].sum(0)
        costs = self.costs[options] + self.costs[list(chosen)].sum()
        return (2 * ((totals[:, self.term] >= self.repeat) @ self.hits) / (costs[:, None] + self.lengths)).mean(1)


def extract(
    objective: Overlap, words: Table, options: Sequence[int], *, redundancy: float = REDUNDANCY, nested: bool = True
) -> list[int]:
    """The best set of at most SENTENCES of `options`. `words` (candidates, terms) is what redundancy is judged on.

    The paper's rule lets a sentence join one that it wholly contains, if it is long enough; `nested=False` does not.
    """
    beam: list[tuple[int, ...]] = [()]
    best: tuple[float, tuple[int, ...]] = -1.0, ()
    own = words[options]
    for _ in range(SENTENCES):
        scores: dict[tuple[int, ...], float] = {}
        for chosen in beam:
            said = words[list(chosen)].sum(0)
            columns = said.nonzero()[0]
            fresh = np.minimum(own[:, columns], said[columns]).sum(1) <= redundancy * own.sum(1)
            for sentence in () if nested else chosen:
                fresh &= (own[:, columns] < words[sentence, columns]).any(1)
            open_ = [
                option for option, is_fresh in zip(options, fresh, strict=True) if is_fresh and option not in chosen
            ]
            for option, score in zip(open_, objective.extended(chosen, open_).tolist(), strict=True):
                scores.setdefault(tuple(sorted((*chosen, option))), score)
        if not scores:
            break
        beam = sorted(scores, key=lambda chosen: -scores[chosen])[:BEAM]
        if scores[beam[0]] > best[0]:
            best = scores[beam[0]], beam[0]
    return list(best[1])


def by_rouge1(candidates: Sequence[str], reviews: Sequence[str]) -> list[int]:
    """The paper's extractor: the candidates that have the best ROUGE-1 F against each review, averaged."""
    targets = [counts for review in reviews if (counts := Counter(stems(clean(review))))]

    def hits(terms: list[str], repeats: Table) -> NDArray[np.bool]:
        counts = {term: [target.get(term, 0) for target in targets] for term in set(terms)}
        return np.array([counts[term] for term in terms]).reshape(-1, len(targets)) >= repeats[:, None]

    words = [stems(candidate) for candidate in candidates]
    objective = Overlap.of(words, [len(own) for own in words], [target.total() for target in targets], hits)
    return extract(objective, objective.counts, [number for number, own in enumerate(words) if own])
