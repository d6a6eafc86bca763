"""The selection under a question: the best match first, and each unit with what it cannot be read without."""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass

import numpy as np

from cnatar.stages.question.companions import Companions
from cnatar.stages.question.index import Index
from cnatar.stages.question.match import Match
from cnatar.stages.score import score
from cnatar.stages.score.emphasis import SHORT
from cnatar.stages.select.coverage import cover
from cnatar.types.analysis import Analysis
from cnatar.types.arrays import Floats, Ints, best_first


@dataclass(frozen=True)
class Answers:
    wanted: list[int]
    """The units, best first, without regard to their companions."""
    repeats: frozenset[int]
    """Those that say word for word what a better one does."""
    padding: frozenset[int]
    """Those that are not worth a place just because they are short: scraps, headings, and matches below the average."""
    companions: Companions
    scores: Floats

    def order(self) -> Ints:
        taken: dict[int, None] = {}
        for best in self.wanted:
            if best not in taken:
                taken |= dict.fromkeys([best, *self._before(best, taken), *sorted(self._after(best))])
        return np.fromiter(taken, np.int64)

    def fill(self, budget: int, costs: Ints) -> list[int]:
        """Each unit in turn that fits with what it leans on and with its best item, then as many items as fit.

        The first comes with as much of that as there is room for, since the best match matters most.
        """
        chosen: set[int] = set()
        prices, whole, passed_over = costs.tolist(), budget, False
        for best in self.wanted:
            if best in chosen or (chosen and (best in self.repeats or (passed_over and best in self.padding))):
                continue
            if prices[best] > budget:
                passed_over |= prices[best] <= whole
                continue
            is_first, needed, cost, items = not chosen, [best], prices[best], self._after(best)
            for unit in self._before(best, chosen):
                if cost + prices[unit] > budget:
                    break
                needed.append(unit)
                cost += prices[unit]
            leans_on = self.companions.before[needed[-1]]
            listless = items and cost + prices[items[0]] > budget
            if not is_first and (listless or (leans_on >= 0 and leans_on not in chosen)):
                continue
            for unit in [*needed, *items]:
                if prices[unit] <= budget and unit not in chosen:
                    chosen.add(unit)
                    budget -= prices[unit]
        return sorted(chosen)

    def _before(self, unit: int, taken: Container[int]) -> Iterator[int]:
        """Back along a chain of "It… It…", or of nested lead-ins, to a unit that stands alone or is taken."""
        while (unit := self.companions.before[unit]) >= 0 and unit not in taken:
            yield unit

    def _after(self, unit: int) -> list[int]:
        return sorted(self.companions.after.get(unit, ()), key=lambda item: -self.scores[item])


def answer(analysis: Analysis, index: Index, match: Match, unbiased: Callable[[], Analysis]) -> Answers:
    order = best_first(match.scores)
    if match.broad and (flat := unbiased()).priors:
        # It is answered by a summary of what bears on it. Code and rows keep their places, and so does the best match.
        slots = np.flatnonzero(np.isin(order, index.sentences[~analysis.repeats]))
        tilted = flat.adding(merits=flat.merits * np.exp(match.scores[index.sentences]))
        summary = index.sentences[cover(tilted, flat.priors).order()]
        order[slots[slots > 0]] = summary[summary != order[0]]
    first: dict[str, int] = {}
    repeats = frozenset(unit for unit in order.tolist() if first.setdefault(index.units[unit].text, unit) != unit)
    padding = index.labels | ((match.scores < 0) & (not match.broad))
    if analysis.priors:
        padding[index.sentences] |= ~analysis.priors.statement | (match.broad & (analysis.lengths < SHORT))
    wanted = sorted(order.tolist(), key=repeats.__contains__)
    return Answers(wanted, repeats, frozenset(np.flatnonzero(padding).tolist()), index.companions, match.scores)


def unbiased(analysis: Analysis) -> Analysis:
    """Scored without regard to place, sections or the gist, since the question says what matters instead.

    Nor to leaning or clarity, since a sentence brings what it leans on.
    """
    flat = analysis.settings.but(structure="rectangle", sections=0, gist=0, introducing=0, leaning=1, clarity=0)
    return score(analysis.adding(settings=flat))
