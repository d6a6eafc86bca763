"""The standard selection: take the sentence that says the most that is new for its length, and repeat."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from cnatar.analysis import Analysis
from cnatar.arrays import Bools, Floats, Ints
from cnatar.settings import Settings
from cnatar.stages.form import Form
from cnatar.stages.knapsack import knapsack

SPENT = 1e-6  # A weight below this is no longer worth following.
ARTICLE = 25  # Sentences. A shorter text is summarized as if it were this long.
DEMOTION = 0.1  # Of a near-repeat. Any small number does.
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


def cover(analysis: Analysis, form: Form, location: Floats, settings: Settings) -> Coverage:
    holds, weights = _terms(analysis, form, location, settings)
    holders, gains = holds.tocsc(), holds @ weights
    count = len(analysis.sentences)
    # The overhead favours whole thoughts over scraps, the more so as a longer document gets a longer summary.
    cost = np.bincount(analysis.tokens.sentence, _worded(analysis), count) + np.sqrt(max(count, ARTICLE))
    appeal = np.where(analysis.repeats, 0, (analysis.scores + SPENT**3) ** settings.nudge / cost)
    padding, ranked, worth = ~form.statement, [], []
    for place in range(count - int(analysis.repeats.sum())):
        values = np.maximum(gains, SPENT) * appeal
        ranked.append(best := int(values.argmax()))
        worth.append(values[best])
        appeal[best] = 0
        terms = holds.indices[holds.indptr[best] : holds.indptr[best + 1]]
        for term in terms[weights[terms] > SPENT].tolist():
            gains[holders.indices[holders.indptr[term] : holders.indptr[term + 1]]] -= weights[term] * (
                1 - settings.residue
            )
            weights[term] *= settings.residue
        if place < COMPARED:
            repeats = (_overlap(analysis, best) >= settings.overlap) & (appeal > 0) & ~padding
            appeal[repeats] *= DEMOTION
            padding |= repeats
    return Coverage(np.array(ranked, np.int64), np.array(worth), analysis.lengths[ranked], padding[ranked])


def _terms(analysis: Analysis, form: Form, location: Floats, settings: Settings) -> tuple[sparse.csr_array, Floats]:
    """Which sentences hold which terms, and how much a summary wants each term. -> (sentences, terms), (terms,)

    The terms are the lemmas, weighed by the network; the stop words; and the pairs of words that recur.
    """
    tokens, nodes, count = analysis.tokens, analysis.nodes, len(analysis.sentences)
    heard = ~form.furniture
    mentions = np.bincount(nodes.lemma, analysis.word_scores) * heard[nodes.sentence].sum()
    earliest = np.zeros(len(nodes.names))
    np.maximum.at(earliest, nodes.lemma, location[nodes.sentence])

    words = np.flatnonzero(_worded(analysis))
    # A pronoun adds to its antecedent's weight, but tells the reader of a summary nothing.
    spelled = tokens.content & (tokens.referent == np.arange(len(tokens.referent)))
    sentence, content = tokens.sentence[words], spelled[words]
    spans = zip(sentence.tolist(), tokens.start[words].tolist(), tokens.end[words].tolist(), strict=True)
    numbers: dict[str, int] = {}
    spelling = np.array(
        [numbers.setdefault(analysis.sentences[s].text[a:b].lower(), len(numbers)) for s, a, b in spans], np.int64
    )
    paired = (sentence[1:] == sentence[:-1]) & (content[1:] | content[:-1])
    pair = np.unique((spelling[:-1] * len(numbers) + spelling[1:])[paired], return_inverse=True)[1]

    lemmas = _incidence(nodes.sentence[spelled[nodes.token]], nodes.lemma[spelled[nodes.token]], count)
    stops = _incidence(sentence[~content], spelling[~content], count)
    pairs = _incidence(sentence[1:][paired], pair, count)

    def wanted(uses: Floats) -> Floats:
        return uses / (uses + settings.saturation * np.sqrt(count))

    weights = [
        wanted(mentions * earliest),
        settings.stop_weight * wanted(heard @ stops),
        settings.phrases * wanted(np.maximum(heard @ pairs - 1, 0)),
    ]
    return sparse.hstack([lemmas, stops, pairs], format="csr"), np.concatenate(weights)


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


def _worded(analysis: Analysis) -> Bools:
    return np.array([any(map(str.isalnum, lemma)) for lemma in analysis.tokens.lemma], bool)


def _incidence(sentence: Ints, term: Ints, count: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(term)), (sentence, term)), shape=(count, term.max(initial=-1) + 1)).sign()
