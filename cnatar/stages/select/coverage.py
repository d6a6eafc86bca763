"""The standard selection: take the sentence that says the most that is new for its length, and repeat."""

from dataclasses import dataclass

import numpy as np

from cnatar.stages.score.sections import sections_of
from cnatar.stages.score.talk import in_talk
from cnatar.stages.select.expected_counts import expected_counts
from cnatar.stages.select.knapsack import knapsack
from cnatar.stages.select.poisson import SPENT, Gains
from cnatar.types.analysis import Analysis, Priors
from cnatar.types.arrays import Bools, Floats, Ints, unit

ARTICLE = 25  # Sentences. A shorter text is summarized as if it were this long.
CLOSING = 3  # Sentences, after which the next is from the conclusion if none of them was.
SHORT_SUMMARY = 11  # Sentences.
MAIN_SECTION = 0.01  # The least share of the words.
UNFIT = 0.3  # A scrap with less fitness is not taken merely because it fits into what is left of a budget.
SCRAP = 6  # Words. A shorter sentence fits anywhere, so it must have no fault at all.
RETRIES = 3
FIRST = 5  # Ranks, which are read with nothing before them.
ALIKE, AGAIN = 0.65, 0.3  # From this cosine with one of those, a sentence has this weight for the others.
COMPARED = 500  # Only near-repeats of this many top sentences are sought, which keeps a book's cost linear.


@dataclass(frozen=True)
class Coverage:
    ranked: Ints
    """The candidates, best first. The other arrays follow this order."""
    worth: Floats
    """What each added when it was taken, for each of its words. It falls with the rank."""
    lengths: Ints
    padding: Bools
    """Furniture, labels, scraps and near-repeats, which fill a budget only when nothing else is left."""
    lead_in: Ints
    dependent: Bools
    """These two are as in `Priors`, and go by a sentence's index."""

    def order(self) -> Ints:
        return self.ranked

    def fill(self, budget: int, costs: Ints) -> list[int]:
        """The knapsack knows nothing of lists, so it is asked again without the halves that it took alone."""
        chosen = first = self._knapsack(budget, costs)
        for _ in range(RETRIES):
            if not (halves := self._halves(chosen)):
                break
            costs = costs.copy()
            costs[halves] = budget + 1
            chosen = self._knapsack(budget, costs)
        while halves := self._halves(chosen):
            chosen = sorted({*chosen} - {*halves})
        return chosen or first

    def _knapsack(self, budget: int, costs: Ints) -> list[int]:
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

    def _halves(self, chosen: list[int]) -> list[int]:
        """The lead-ins that are chosen without an item, and the dependent items without their lead-in."""
        if self.lead_in.max() < 0:
            return []
        taken = np.array(chosen, np.int64)
        listless = np.isin(taken, self.lead_in) & ~np.isin(taken, self.lead_in[taken])
        return taken[listless | (self.dependent[taken] & ~np.isin(self.lead_in[taken], taken))].tolist()


def cover(analysis: Analysis, priors: Priors) -> Coverage:
    settings, count = analysis.settings, len(analysis.sentences)
    counts = expected_counts(analysis, priors)
    gains = Gains(counts.sentence, counts.term, counts.expected, len(counts.lengths))
    # The overhead favours whole thoughts over scraps, the more so as a longer document gets a longer summary.
    cost = counts.lengths + np.sqrt(max(count, ARTICLE))
    appeal = np.where(analysis.repeats, 0, priors.fitness * np.sqrt(counts.merit) / cost)
    appeal[~priors.statement] *= settings.furniture**2  # Below even a statement that has little left to add.
    padding = ~priors.statement | (priors.fitness < np.where(analysis.lengths < SCRAP, 1, UNFIT))
    waiting, wanted = _main_sections(analysis, priors), count - analysis.repeats.sum()
    closing, sizes = _closing(analysis, priors), np.bincount(analysis.nodes.sentence, minlength=count)
    halves = priors.dependent | np.isin(np.arange(count), priors.lead_in)
    if settings.clarity:  # Without their mean, the vectors of any encoder compare alike.
        meanings = unit(analysis.sentence_vectors - analysis.sentence_vectors.mean(axis=0))
    ranked: list[int] = []
    worth: list[float] = []
    while len(ranked) < wanted:
        values = np.maximum(gains.values, SPENT) * appeal
        # A short summary may end at any rank, and so has no room for what takes two sentences to say.
        weighed = values * np.where(halves, settings.furniture, 1) if len(ranked) < SHORT_SUMMARY else values
        if len(ranked) < FIRST and settings.clarity:
            rewords = (meanings @ meanings[ranked].T >= ALIKE).any(axis=1)
            weighed *= priors.clarity * np.where(rewords, AGAIN**settings.clarity, 1)
        most = values[best := int(weighed.argmax())]
        # Past a short summary, every other choice goes to a main section that has had none.
        if len(ranked) >= SHORT_SUMMARY and len(ranked) % 2 and waiting.any():
            best = int(np.where(waiting, values, 0).argmax())
        # An order says little that the question did not, and that little is the answer.
        if len(ranked) == CLOSING and closing.any() and not closing[ranked].any():
            best = int(np.where(closing, values, 0).argmax())
            padding[best] = False
        for place in _with_list(best, values, priors) if halves[best] else [best]:
            ranked.append(place)
            worth.append(most)
            appeal[place] = 0
            gains.spend(place)
            if waiting[place]:
                waiting = waiting & (priors.section != priors.section[place])
        if len(ranked) <= COMPARED:
            repeats = (_overlap(analysis, best, sizes) >= settings.overlap) & (appeal > 0) & ~padding
            appeal[repeats] *= settings.furniture
            padding |= repeats
    order = np.array(ranked, np.int64)
    falling = np.minimum.accumulate(worth) * (1 - 1e-4) ** np.arange(len(worth))  # No two tie, even when rounded.
    return Coverage(order, falling, analysis.lengths[order], padding[order], priors.lead_in, priors.dependent)


def _main_sections(analysis: Analysis, priors: Priors) -> Bools:
    """The statements of the main sections that are long enough to deserve a place in a long summary."""
    sizes = np.bincount(priors.section, analysis.lengths * priors.statement)
    worthy = (sizes >= MAIN_SECTION * sizes.sum()) & (analysis.settings.sections > 0)
    return priors.statement & worthy[priors.section]


def _closing(analysis: Analysis, priors: Priors) -> Bools:
    """The statements of the conclusion or order that ends a written document. Minutes end with one item's."""
    if not (analysis.settings.sections and any(sentence.section for sentence in analysis.sentences)):
        return np.zeros_like(priors.statement)
    return sections_of(analysis).closing & priors.statement & ~in_talk(analysis)


def _with_list(best: int, values: Floats, priors: Priors) -> list[int]:
    """A sentence after the lead-ins that it depends on and, if it leads into a list, before that list's best item."""
    group = [best]
    while (priors.dependent[group[0]] or len(group) > 1) and (above := priors.lead_in[group[0]]) >= 0 and values[above]:
        group.insert(0, int(above))
    while (items := np.where(priors.lead_in == group[-1], values, 0)).any():
        group.append(int(items.argmax()))
    return group


def _overlap(analysis: Analysis, chosen: int, sizes: Ints) -> Floats:
    """How much of each sentence the chosen one has already said: in the same words, or in words of like meaning.

    `sizes` counts each sentence's nodes.
    """
    nodes, edges, count = analysis.nodes, analysis.semantic, len(analysis.sentences)
    first, last = np.searchsorted(nodes.sentence, [chosen, chosen + 1])
    used = np.zeros(len(nodes.names))
    used[nodes.lemma[first:last]] = 1
    said, own = used[nodes.lemma], slice(edges.indptr[first], edges.indptr[last])
    np.maximum.at(said, edges.indices[own], np.minimum(edges.data[own], 1, dtype=np.float64))
    # A long sentence that holds all of the chosen one repeats it too, unless the chosen one is short.
    longest = max(sizes[chosen], len(nodes.sentence) / count)
    return np.bincount(nodes.sentence, said, count) / np.maximum(np.minimum(sizes, longest), 1)
