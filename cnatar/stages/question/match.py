"""How well each unit answers a question."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit

from cnatar.stages.question.index import Index, pairs, terms
from cnatar.types.arrays import Floats, Ints, best_first, z_scores
from cnatar.types.query import Query

# A match is counted in standard deviations. The passage's words and its meaning weigh 1 each.
OWN = 0.4  # The unit's own words, and its own meaning.
LABEL = 4.0  # Taken from a heading or a line of the contents, which names the answer and does not give it.
RESCORED = 16  # The units that the cross-encoder reads. Each gains what its logit has over their mean.
HOP = 0.25  # Sharing rare words with the best match.
NARROW = 1.25  # How many times over its words must be able to single out one unit, or else a question is broad.

K1, B = 1.2, 0.75  # BM25's usual values.
_BLOCK = 32  # Terms spread at once, which bounds the memory that a long question takes.
# Three signs that a document is about a question, as (even odds at, logits for each unit more). They change no order.
_SHARED_WORDS, _BEST_COSINE, _BEST_LOGIT = (0.63, 4.0), (0.43, 15.0), (-5.0, 0.25)


@dataclass(frozen=True)
class Match:
    scores: Floats
    """(units,)"""
    confidence: float
    """That the document has something on the question at all, from 0 to 1."""
    broad: bool

    @property
    def weights(self) -> Floats:
        """The odds that each unit is wanted, against the best one's."""
        return np.exp((self.scores - self.scores.max(initial=-np.inf)) / 2)


def shortlist(index: Index, query: Query) -> Ints:
    return best_first(_retrieve(index, query, terms([query.text], index.language)[0]))[:RESCORED]


def match(index: Index, query: Query) -> Match:
    if not index.units:
        return Match(np.zeros(0), 0.0, False)
    words = terms([query.text], index.language)[0]
    scores = _retrieve(index, query, words)
    if len(query.rescored):
        scores[query.rescored] += np.maximum(query.logits - query.logits.mean(), 0)
    best = int(scores.argmax())
    hops = z_scores(_shared(index, best))
    hops[best] = hops.max()
    columns, _ = index.known(Counter(words))
    most = ((index.counts[:, columns] > 0) @ index.rarity[columns]).max()
    return Match(scores + HOP * hops, _confidence(index, query, words), bool(most < NARROW * np.log(len(scores))))


def _retrieve(index: Index, query: Query, words: list[str]) -> Floats:
    """Words and meaning, of each unit and of the passage around it."""
    own = z_scores(_bm25(index, Counter([*words, *pairs(words)]), passages=False))
    by_words = OWN * own + z_scores(_bm25(index, Counter(words), passages=True))
    by_meaning = by_words
    if index.vectors.size:
        cosines = _cosines(index, query.vector)
        # A question shares the document's subject with every sentence of it.
        own = z_scores(cosines - index.vectors @ index.vectors.mean(axis=0))
        by_meaning = OWN * own + z_scores(index.passage_cosines(cosines))
    return by_words + by_meaning - LABEL * index.labels


def _cosines(index: Index, vector: Floats) -> Floats:
    return index.vectors @ vector[: index.vectors.shape[1]]


def _bm25(index: Index, wanted: Counter[str], *, passages: bool) -> Floats:
    columns, weights = index.known(wanted)
    sizes = index.passage_sizes if passages else index.sizes
    scores, saturation = np.zeros(len(sizes)), K1 * (1 - B + B * sizes / sizes.mean())
    for start in range(0, len(columns), _BLOCK):
        counts = index.counts[:, columns[start : start + _BLOCK]].toarray()
        counts = index.spread(counts) if passages else counts
        scores += counts / (counts + saturation[:, None]) @ weights[start : start + _BLOCK]
    return scores


def _shared(index: Index, best: int) -> Floats:
    """Each other unit's likeness to one, by the rare words that they share: the second hop to an answer."""
    weighted = sparse.csr_array((index.counts > 0) * index.rarity)
    shared = weighted @ weighted[[best]].toarray()[0] / np.sqrt((weighted**2).sum(axis=1) + 1e-9)
    shared[best] = 0
    return shared


def _confidence(index: Index, query: Query, words: list[str]) -> float:
    # A Han character alone says too little, and is in every document.
    wanted = Counter(pairs(words) or words if index.language in ("zh", "ja", "th") else words)
    signs = [(len(index.known(wanted)[0]) / max(len(wanted), 1), _SHARED_WORDS)]
    if index.settings.encoders == "small" and not index.settings.sentence_model and index.vectors.size:
        signs.append((_cosines(index, query.vector).max(), _BEST_COSINE))  # Other encoders' have other scales.
    if len(query.logits):
        signs.append((query.logits.max(), _BEST_LOGIT))
    return float(expit(sum(slope * (value - even) for value, (even, slope) in signs)))
