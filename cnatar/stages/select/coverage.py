"""The standard selection: take the sentence that says the most that is new for its length, and repeat."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import gammainc

from cnatar.stages.select.expected_counts import ExpectedCounts, expected_counts
from cnatar.stages.select.knapsack import knapsack
from cnatar.types.analysis import Analysis, Priors
from cnatar.types.arrays import Bools, Floats, Ints, spans

SPENT = 1e-6  # A weight below this is no longer worth following.
ARTICLE = 25  # Sentences. A shorter text is summarized as if it were this long.
COMPARED = 500  # Only near-repeats of this many top sentences are sought, which keeps a book's cost linear.


@dataclass(frozen=True)
class Coverage:
    ranked: Ints
    """The candidates, best first. The other arrays follow this order."""
    worth: Floats
    """What each added when it was taken, for each of its words."""
    lengths: Ints
    padding: Bools
    """Furniture, labels and near-repeats, which fill a budget only when nothing else is left."""

    def order(self) -> Ints:
        return self.ranked

    def fill(self, words: int) -> list[int]:
        chosen: list[int] = []
        for among in np.flatnonzero(~self.padding), np.flatnonzero(self.padding):
            taken = among[knapsack(self.worth[among] * self.lengths[among], self.lengths[among], words)]
            chosen += self.ranked[taken].tolist()
            words -= int(self.lengths[taken].sum())
            if 0 < len(taken) < len(among):
                break
        return chosen


def cover(analysis: Analysis, priors: Priors) -> Coverage:
    settings, count = analysis.settings, len(analysis.sentences)
    counts = expected_counts(analysis, priors)
    gains = Gains(counts)
    # The overhead favours whole thoughts over scraps, the more so as a longer document gets a longer summary.
    cost = counts.lengths + np.sqrt(max(count, ARTICLE))
    appeal = np.where(analysis.repeats, 0, priors.fitness * np.sqrt(counts.merit) / cost)
    padding, ranked, worth = ~priors.statement, [], []
    for place in range(count - int(analysis.repeats.sum())):
        values = np.maximum(gains.values, SPENT) * appeal
        ranked.append(best := int(values.argmax()))
        worth.append(values[best])
        appeal[best] = 0
        gains.spend(best)
        if place < COMPARED:
            repeats = (_overlap(analysis, best) >= settings.overlap) & (appeal > 0) & ~padding
            appeal[repeats] *= settings.furniture
            padding |= repeats
    return Coverage(np.array(ranked, np.int64), np.array(worth), analysis.lengths[ranked], padding[ranked])


class Gains:
    """The terms that each sentence would newly share with a summary in which each term's count is Poisson.

    A slot is a term's first, second or later use within a sentence. It is worth the chance that the summary has the
    term that many times more than the chosen sentences do.
    """

    def __init__(self, counts: ExpectedCounts) -> None:
        shape = len(counts.lengths), len(counts.expected)
        self._counts = sparse.csr_array((np.ones(len(counts.term), np.int64), (counts.sentence, counts.term)), shape)
        term, uses = self._counts.indices, self._counts.data
        self._slots = np.zeros(shape[1], np.int64)
        np.maximum.at(self._slots, term, uses)
        self._first = np.cumsum(self._slots) - self._slots
        holder, slot = self._counts.tocoo().row.repeat(uses), spans(self._first[term], uses)
        self._holders = sparse.csr_array((np.ones(len(slot)), (slot, holder)), (self._slots.sum(), shape[0]))
        self._expected = counts.expected.repeat(self._slots)
        self._needed = spans(np.ones_like(self._slots), self._slots)
        self._worth = gammainc(self._needed, self._expected)
        self.values: Floats = self._worth @ self._holders

    def spend(self, sentence: int) -> None:
        own = slice(*self._counts.indptr[sentence : sentence + 2])
        term, uses = self._counts.indices[own], self._counts.data[own]
        slot = spans(self._first[term], self._slots[term])
        self._needed[slot] += uses.repeat(self._slots[term])
        slot = slot[self._worth[slot] > SPENT]
        worth = gammainc(self._needed[slot], self._expected[slot])
        starts = self._holders.indptr[slot]
        sizes = self._holders.indptr[slot + 1] - starts
        np.subtract.at(
            self.values, self._holders.indices[spans(starts, sizes)], (self._worth[slot] - worth).repeat(sizes)
        )
        self._worth[slot] = worth


def _overlap(analysis: Analysis, chosen: int) -> Floats:
    """How much of each sentence the chosen one has already said: in the same words, or in words of like meaning."""
    nodes, edges, count = analysis.nodes, analysis.semantic, len(analysis.sentences)
    first, last = np.searchsorted(nodes.sentence, [chosen, chosen + 1])
    used = np.zeros(len(nodes.names))
    used[nodes.lemma[first:last]] = 1
    said, own = used[nodes.lemma], slice(edges.indptr[first], edges.indptr[last])
    np.maximum.at(said, edges.indices[own], np.minimum(edges.data[own], 1, dtype=np.float64))
    sizes = np.bincount(nodes.sentence, minlength=count)
    # A long sentence that holds all of the chosen one repeats it too, unless the chosen one is short.
    return np.bincount(nodes.sentence, said, count) / np.clip(sizes, 1, max(sizes[chosen], sizes.mean(), 1))
