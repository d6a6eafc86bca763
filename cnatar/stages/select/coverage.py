"""The standard selection: take the sentence that says the most that is new for its length, and repeat."""

from dataclasses import dataclass

import numpy as np

from cnatar.stages.select.expected_counts import expected_counts
from cnatar.stages.select.knapsack import knapsack
from cnatar.stages.select.poisson import SPENT, Gains
from cnatar.types.analysis import Analysis, Priors
from cnatar.types.arrays import Bools, Floats, Ints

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

    def fill(self, budget: int, costs: Ints) -> list[int]:
        chosen: list[int] = []
        costs = costs[self.ranked]
        offered = costs <= budget
        for among in np.flatnonzero(offered & ~self.padding), np.flatnonzero(offered & self.padding):
            taken = among[knapsack(self.worth[among] * self.lengths[among], costs[among], budget)]
            chosen += self.ranked[taken].tolist()
            budget -= int(costs[taken].sum())
            if 0 < len(taken) < np.count_nonzero(~self.padding):
                break
        return chosen


def cover(analysis: Analysis, priors: Priors) -> Coverage:
    settings, count = analysis.settings, len(analysis.sentences)
    counts = expected_counts(analysis, priors)
    gains = Gains(counts.sentence, counts.term, counts.expected, len(counts.lengths))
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
