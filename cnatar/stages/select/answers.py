"""The selection under a question: the best match first, and each unit with what it cannot be read without."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from cnatar.stages.question.companions import Companions
from cnatar.stages.question.index import Index
from cnatar.stages.question.match import Match
from cnatar.stages.select.coverage import cover
from cnatar.types.analysis import Analysis, Priors
from cnatar.types.arrays import Floats, Ints, best_first

DEPTH = 2  # How many sentences back a chain of "It… It… It…" or of nested lead-ins is followed.
ITEMS = 5  # How many of its items or rows a lead-in brings. The rest keep their own places.


@dataclass(frozen=True)
class Answers:
    wanted: list[int]
    """The units, best first, without regard to their companions."""
    repeats: frozenset[int]
    """Those that say word for word what a better one does."""
    companions: Companions
    scores: Floats

    def order(self) -> Ints:
        return np.fromiter(dict.fromkeys(unit for best in self.wanted for unit in self._group(best)), np.int64)

    def fill(self, budget: int, costs: Ints) -> list[int]:
        """Each unit in turn that fits with its companions. The first also comes without them, if it must."""
        chosen: set[int] = set()
        prices = costs.tolist()
        for best in self.wanted:
            if prices[best] > budget or best in chosen or (best in self.repeats and chosen):
                continue
            before, after = (
                [unit for unit in units if unit not in chosen] for units in (self._before(best), self._after(best))
            )
            needed = before[:1] + ([] if chosen.intersection(self.companions.after.get(best, ())) else after[:1])
            if chosen and sum(prices[unit] for unit in [best, *needed]) > budget:
                continue
            for units in [best], before[:1], after[:1], before[1:], after[1:]:
                for unit in units:
                    if prices[unit] <= budget and (unit not in before[1:] or before[0] in chosen):
                        chosen.add(unit)
                        budget -= prices[unit]
        return sorted(chosen)

    def _group(self, best: int) -> list[int]:
        return [best, *self._before(best), *sorted(self._after(best))]

    def _before(self, unit: int) -> Iterator[int]:
        for _ in range(DEPTH):
            if (unit := self.companions.before[unit]) < 0:
                return
            yield unit

    def _after(self, unit: int) -> list[int]:
        return sorted(self.companions.after.get(unit, ()), key=lambda item: -self.scores[item])[:ITEMS]


def answer(analysis: Analysis, index: Index, match: Match) -> Answers:
    order = best_first(match.scores)
    if match.broad and analysis.priors:
        # Code and rows keep their places, and so does the best match.
        slots = np.flatnonzero(np.isin(order, index.sentences[~analysis.repeats]))
        slots = slots[slots > 0]
        summary = index.sentences[_summary(analysis, analysis.priors, match.weights[index.sentences])]
        order[slots] = summary[summary != order[0]]
    first: dict[str, int] = {}
    repeats = frozenset(unit for unit in order.tolist() if first.setdefault(index.units[unit].text, unit) != unit)
    return Answers(sorted(order.tolist(), key=repeats.__contains__), repeats, index.companions, match.scores)


def _summary(analysis: Analysis, priors: Priors, weights: Floats) -> Ints:
    """A broad question is answered by a summary of what bears on it, wherever that stands."""
    weights = weights.clip(1e-6)
    tilted = analysis.adding(merits=analysis.merits * weights**3, settings=analysis.settings.but(sections=0.0))
    return cover(tilted, replace(priors, location=np.ones(len(weights)), fitness=priors.fitness * weights**0.1)).order()
