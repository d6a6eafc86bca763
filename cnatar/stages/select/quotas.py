"""The paper's selection: each topic spends its share of the length on its best sentences."""

from dataclasses import dataclass

import numpy as np

from cnatar.stages.select.knapsack import knapsack
from cnatar.types.arrays import Floats, Ints, best_first

_LEAST = 1e-12  # A sentence without content words scores 0, and is still better than unused room.


@dataclass(frozen=True)
class Quotas:
    """Selection among the `candidates`, which the other arrays describe."""

    candidates: Ints
    scores: Floats
    topic: Ints
    shares: Floats
    """Each topic's claim on the length: W_j, in the paper."""

    def quotas(self, length: int) -> Ints:
        return np.floor(length * self.shares / (self.shares.sum() or 1) + 1e-9).astype(np.int64)

    def order(self) -> Ints:
        """For L = 1, 2, 3 ..., the best sentence of the selection for L that is not yet ranked.

        No selection is ever built: a topic's ranked sentences are its best ones, so counts say what one would hold.
        """
        by_score = best_first(self.scores)
        topic = self.topic[by_score]
        sizes = np.bincount(topic, minlength=len(self.shares))
        # Row j lists topic j's places in `by_score`; `len(topic)` marks its end.
        queues = np.full((len(sizes), sizes.max(initial=0) + 1), len(topic))
        for label, size in enumerate(sizes):
            queues[label, :size] = np.flatnonzero(topic == label)
        ranked, above = np.zeros_like(sizes), np.zeros_like(sizes)
        labels, order, passed = np.arange(len(sizes)), [], 0
        for length in range(1, len(topic) + 1):
            quotas, heads = np.minimum(self.quotas(length), sizes), queues[labels, ranked]
            best = heads.min()
            above += np.bincount(topic[passed:best], minlength=len(sizes))
            passed = best
            if np.maximum(above, quotas).sum() >= length:  # Better sentences use up what the quotas leave.
                best = heads[ranked < quotas].min()
            order.append(best)
            ranked[topic[best]] += 1
        return self.candidates[by_score[order]]

    def fill(self, budget: int, costs: Ints) -> list[int]:
        """One knapsack for each topic, then one for what they leave."""
        chosen, costs = np.zeros(len(self.scores), bool), costs[self.candidates]

        def spend(among: Ints, budget: int) -> None:
            chosen[among[knapsack(self.scores[among] + _LEAST, costs[among], budget)]] = True

        for label, quota in enumerate(self.quotas(budget).tolist()):
            spend(np.flatnonzero(self.topic == label), quota)
        spend(np.flatnonzero(~chosen), budget - int(costs[chosen].sum()))
        return self.candidates[chosen].tolist()


class RoundRobin(Quotas):
    """The topics take turns, which is the V-RR ablation."""

    def order(self) -> Ints:
        by_score = best_first(self.scores)
        turn = np.empty(len(by_score), np.int64)
        for label in np.unique(self.topic):
            members = self.topic[by_score] == label
            turn[members] = np.arange(members.sum())
        return self.candidates[by_score[np.argsort(turn, kind="stable")]]
