"""The 0-1 knapsack, by dynamic programming."""

import numpy as np

from cnatar.types.arrays import Floats, Ints, best_first

EXACT_CELLS = 4_000_000  # Items times budget. An article needs a hundredth of this.
_MARGIN = 2_000


def knapsack(values: Floats, weights: Ints, budget: int) -> Ints:
    """The indices, in order, of the most valuable items that weigh `budget` at most. Ties go to the earlier item.

    Past EXACT_CELLS the densest items are taken outright, and the programme decides only the margin.
    """
    items = np.flatnonzero(weights <= budget)
    taken = items[:0]
    if len(items) * budget > EXACT_CELLS:
        items = items[best_first(values[items] / np.maximum(weights[items], 1))]
        sure = np.searchsorted(np.cumsum(weights[items]), budget - _MARGIN, side="right")
        taken, items = items[:sure], np.sort(items[sure : sure + EXACT_CELLS // _MARGIN])
        budget -= int(weights[taken].sum())
    budget = min(budget, int(weights[items].sum()))
    best = np.zeros(budget + 1)
    improves = np.zeros((len(items), budget + 1), bool)
    for step, (value, weight) in enumerate(zip(values[items].tolist(), weights[items].tolist(), strict=True)):
        if weight <= budget:
            offered = best[: budget + 1 - weight] + value
            improves[step, weight:] = offered > best[weight:]
            np.maximum(best[weight:], offered, out=best[weight:])
    chosen = []
    for step in reversed(range(len(items))):
        if improves[step, budget]:
            chosen.append(items[step])
            budget -= weights[items[step]]
    return np.sort(np.concatenate([taken, np.array(chosen, np.int64)]))
