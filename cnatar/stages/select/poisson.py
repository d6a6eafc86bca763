"""What a sentence would newly share with a summary in which each term's count is Poisson."""

import numpy as np
from scipy import sparse
from scipy.special import gammainc

from cnatar.types.arrays import Floats, Ints, spans

SPENT = 1e-6  # A weight below this is no longer worth following.


class Gains:
    """A slot is a term's first, second or later use within a sentence.

    It is worth the chance that the summary has the term that many times more than the chosen sentences do.
    """

    def __init__(self, sentence: Ints, term: Ints, expected: Floats, sentences: int) -> None:
        """The sentence and the term of each use (uses,), and each term's expected count in the summary (terms,)."""
        shape = sentences, len(expected)
        self._counts = sparse.csr_array((np.ones(len(term), np.int64), (sentence, term)), shape)
        term, uses = self._counts.indices, self._counts.data
        self._slots = np.zeros(shape[1], np.int64)
        np.maximum.at(self._slots, term, uses)
        self._first = np.cumsum(self._slots) - self._slots
        holder, slot = self._counts.tocoo().row.repeat(uses), spans(self._first[term], uses)
        self._holders = sparse.csr_array((np.ones(len(slot)), (slot, holder)), (self._slots.sum(), shape[0]))
        self._expected = expected.repeat(self._slots)
        self._needed = spans(np.ones_like(self._slots), self._slots)
        self._worth = gammainc(self._needed, self._expected)
        self.values: Floats = self._worth @ self._holders

    def spend(self, sentence: int) -> None:
        own = slice(*self._counts.indptr[sentence : sentence + 2])
        term, uses = self._counts.indices[own], self._counts.data[own]
        slot = spans(self._first[term], self._slots[term])
        self._needed[slot] += uses.repeat(self._slots[term])
        slot = slot[self._worth[slot] > SPENT]
        worth = gammainc(self._needed[slot], self._expected[slot])
        starts = self._holders.indptr[slot]
        sizes = self._holders.indptr[slot + 1] - starts
        np.subtract.at(
            self.values, self._holders.indices[spans(starts, sizes)], (self._worth[slot] - worth).repeat(sizes)
        )
        self._worth[slot] = worth
