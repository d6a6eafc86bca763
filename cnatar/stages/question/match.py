"""How well each unit answers a question."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from cnatar.stages.question.constants import HOP, MATCHED, NARROW, OWN, RESCORED, USUAL_COSINE
from cnatar.stages.question.index import Index, pairs, terms
from cnatar.stages.question.wording import read_wording
from cnatar.types.analysis import Analysis
from cnatar.types.arrays import Floats, Ints, best_first, z_scores
from cnatar.types.query import Query

K1, B = 1.2, 0.75  # BM25 as it is published.
_BLOCK = 32  # Terms spread at once, which bounds the memory that a long question takes and changes no result.


@dataclass(frozen=True)
class Match:
    scores: Floats
    """(units,), in standard deviations."""
    confidence: float
    """That the document has something on the question at all, from 0 to 1. It has from 0.5."""
    broad: bool

    @property
    def weights(self) -> Floats:
        """How far each unit stands above the average one, as a share of how far the best does. Always above 0."""
        heights = np.logaddexp(0, self.scores)
        return heights / heights.max(initial=0)


def shortlist(index: Index, query: Query) -> Ints:
    """The cross-encoder reads a unit and not its passage, so here the two count alike."""
    return best_first(_retrieve(index, query, terms([query.text], index.language)[0], 1))[:RESCORED]


def match(analysis: Analysis, index: Index, query: Query) -> Match:
    if not index.units:
        return Match(np.zeros(0), 0.0, False)
    words, wording = terms([query.text], index.language)[0], read_wording(query.text, index.language)
    if wording.of_the_whole:
        return Match(z_scores(_bounded(index, _on_units(index, analysis.scores))), 1.0, True)
    scores = _retrieve(index, query, words, OWN)
    rescored = scores.copy()
    if len(query.rescored):
        rescored[query.rescored] += np.maximum(query.logits - query.logits.mean(), 0)
    best = int(rescored.argmax())
    unanswered = len(query.logits) > 0 and query.logits.max() < 0
    if broad := (wording.account or (unanswered and wording.open)) and not _singles_out(index, words):
        scores[best] = rescored[best]  # There is no one answer, so the cross-encoder only says where to begin.
    else:
        scores = rescored + HOP * _ties(analysis, index, best)
    confidence = (
        1.0 if wording.account and not wording.subject else _confidence(index, query, wording.subject or words, best)
    )
    return Match(z_scores(scores), confidence, broad)


def _retrieve(index: Index, query: Query, words: list[str], own_weight: float) -> Floats:
    """Words and meaning, of each unit and of the passage around it."""
    own = z_scores(_bm25(index, Counter([*words, *pairs(words)]), passages=False))
    by_words = own_weight * own + z_scores(_bm25(index, Counter(words), passages=True))
    by_meaning = own_weight * own
    if index.vectors.size:
        cosines = index.vectors @ query.vector
        by_meaning = own_weight * z_scores(cosines) + z_scores(index.passage_cosines(cosines))
    return _bounded(index, by_words + by_meaning)


def _bounded(index: Index, scores: Floats) -> Floats:
    """A heading or a line of the contents names the answer and does not give it, so it is an average unit at best."""
    return np.where(index.labels, np.minimum(scores, scores.mean()), scores)


def _on_units(index: Index, of_sentences: Floats) -> Floats:
    return np.bincount(index.sentences, of_sentences, len(index.units)).astype(float)


def _bm25(index: Index, wanted: Counter[str], *, passages: bool) -> Floats:
    columns, weights = index.known(wanted)
    sizes = index.passage_sizes if passages else index.sizes
    scores, saturation = np.zeros(len(sizes)), K1 * (1 - B + B * sizes / sizes.mean())
    for start in range(0, len(columns), _BLOCK):
        counts = index.counts[:, columns[start : start + _BLOCK]].toarray()
        counts = index.spread(counts) if passages else counts
        scores += counts / (counts + saturation[:, None]) @ weights[start : start + _BLOCK]
    return scores


def _ties(analysis: Analysis, index: Index, best: int) -> Floats:
    """The weight of each unit's semantic edges to the best match: the second hop to an answer."""
    unit_of = index.sentences[analysis.nodes.sentence]
    edges = analysis.semantic[np.flatnonzero(unit_of == best)]
    ties = np.bincount(unit_of[edges.indices], edges.data, len(index.units)) / np.sqrt(index.sizes)
    ties[best] = 0
    ties[best] = ties.max()
    return _bounded(index, z_scores(ties))


def _singles_out(index: Index, words: list[str]) -> bool:
    """It takes log(n) of information to point at one of n units, and a word's rarity is what it carries."""
    columns, _ = index.known(Counter(words))
    return bool(((index.counts[:, columns] > 0) @ index.rarity[columns]).max() >= NARROW * np.log(len(index.units)))


def _confidence(index: Index, query: Query, words: list[str], best: int) -> float:
    """From the share of the question's words that the document has, the best cosine and the best logit."""
    # A Han character alone says too little, and is in every document.
    wanted = Counter(pairs(words) or words if index.language in ("zh", "ja", "th") else words)
    signs = len(index.known(wanted)[0]) / max(len(wanted), 1) + expit(query.logits.max(initial=-np.inf))
    # Other encoders' cosines have other scales, and code and rows have none of their own.
    if index.settings.encoders == "small" and not index.settings.sentence_model and best in index.sentences:
        signs += (index.vectors @ query.vector).max() - USUAL_COSINE
    return float(1 - 0.5 ** (max(signs, 0) / MATCHED))
