"""What every question needs of a document: its units, their terms, and the passage around each."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.linalg import solve_banded

from cnatar.stages.parse.tokenizer import Tokenizer
from cnatar.stages.question.companions import Companions
from cnatar.stages.question.constants import REACH
from cnatar.types.analysis import Analysis
from cnatar.types.arrays import Floats, Ints

_tokenizer = cache(Tokenizer)


class Index:
    """The units are the sentences, code blocks and table rows, in document order."""

    def __init__(self, analysis: Analysis) -> None:
        self.language, self.settings = analysis.language, analysis.settings
        every = [*analysis.sentences, *analysis.unranked]
        order = np.lexsort(([unit.start for unit in every], [unit.document for unit in every]))
        self.units = [every[place] for place in order.tolist()]
        self.sentences: Ints = np.argsort(order)[: len(analysis.sentences)]
        """The unit that each sentence is."""
        self.labels = np.array([unit.kind == "heading" or unit.furniture for unit in self.units], bool)
        self.companions = Companions(self.units, analysis.language)

        own = terms([unit.text for unit in self.units], self.language)
        around = terms([f"{' '.join(u.section[-1:])} {u.marker} {u.speaker or ''}" for u in self.units], self.language)
        self.sizes: Floats = np.array([len(words) + 1.0 for words in own])
        self._columns: dict[str, int] = {}
        rows = [[*words, *others, *pairs(words)] for words, others in zip(own, around, strict=True)]
        column = np.array([self._columns.setdefault(term, len(self._columns)) for row in rows for term in row], int)
        row = np.repeat(np.arange(len(rows)), np.fromiter(map(len, rows), int))
        self.counts = sparse.csc_array((np.ones(len(row)), (row, column)), (len(rows), len(self._columns)))
        """(units, terms). A unit also has the words of its heading, its number and its speaker."""
        self.rarity: Floats = rarity(np.diff(self.counts.indptr), len(rows))

        steps = [a.section != b.section if a.document == b.document else np.inf for a, b in pairwise(self.units)]
        self._fading = np.exp(-np.array(steps, float) - (self.sizes[1:] + self.sizes[:-1]) / (2 * REACH))
        self.passage_sizes = self.spread(self.sizes)
        # Code and rows are not encoded, and stand where the sentence before them does.
        nearest = (np.searchsorted(self.sentences, np.arange(len(rows)), side="right") - 1).clip(0)
        encoded = analysis.sentences and self.settings.encoders in ("small", "large")
        self.vectors = analysis.sentence_vectors[nearest] if encoded else np.zeros((len(rows), 0))
        """(units, d), where d is 0 without an encoder: vectors of spelling know no more than the terms do."""
        self._passage_norms = np.linalg.norm(self.spread(self.vectors * self.sizes[:, None]), axis=1) + 1e-9

    def known(self, wanted: Counter[str]) -> tuple[Ints, Floats]:
        """The columns of those terms that the document has, and their weights: rarity times use in the question."""
        uses = {self._columns[term]: count for term, count in wanted.items() if term in self._columns}
        columns = np.fromiter(uses, int)
        return columns, self.rarity[columns] * np.fromiter(uses.values(), float)

    def spread(self, values: Floats) -> Floats:
        """Sum over each unit's passage, in which the others count less as they are further. (units, ...)"""
        if not values.size:
            return values
        ones = np.ones(len(values))
        earlier = solve_banded((1, 0), [ones, np.append(-self._fading, 0)], values)
        later = solve_banded((0, 1), [np.append(0, -self._fading), ones], values)
        return earlier + later - values

    def passage_cosines(self, cosines: Floats) -> Floats:
        """From a vector's cosine with each unit, its cosine with each unit's passage."""
        return self.spread(cosines * self.sizes) / self._passage_norms

    def in_context(self, place: int) -> str:
        """A unit as the cross-encoder reads it: after its heading, its speaker, and what it leans on."""
        unit, before = self.units[place], self.companions.before[place]
        parts = [*(f"{heading}." for heading in unit.section[-1:] if unit.kind != "heading")]
        parts += [f"{unit.speaker}:" if unit.speaker else "", self.units[before].text if before >= 0 else "", unit.text]
        return " ".join(filter(None, parts))


def terms(texts: Sequence[str], language: str) -> list[list[str]]:
    """Each text's stems, without stop words. They owe nothing to the parse, which code and headings' numbers lack."""
    tokens = _tokenizer(language).tokens(texts, coref=False)
    found: list[list[str]] = [[] for _ in texts]
    for text, stem, content in zip(tokens.sentence.tolist(), tokens.lemma, tokens.content.tolist(), strict=True):
        if content:
            found[text].append(stem)
    return found


def pairs(words: Sequence[str]) -> list[str]:
    return [f"{first} {second}" for first, second in pairwise(words)]


def rarity(holders: Ints, count: int) -> Floats:
    """BM25's inverse document frequency."""
    return np.log(1 + (count - holders + 0.5) / (holders + 0.5))
