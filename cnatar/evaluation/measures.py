"""ROUGE, BLEU, relative utility and the overlap with marked text of one summary, each from 0 to 100.

ROUGE gives rouge-score's numbers, with its tokens and stems. The counting is done here because a run scores the same
references and sentences many times over, and because the library's longest common subsequence is ten times slower.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from statistics import fmean

import numpy as np
from rouge_score.tokenizers import DefaultTokenizer
from sacrebleu import BLEU

from cnatar.types.arrays import Bools

Tokens = tuple[str, ...]

_TOKENIZER = DefaultTokenizer(use_stemmer=True)
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, kana and Han are counted by the character.
_ANY_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0981-\u0dff])+")


class References:
    """One document's reference summaries. They and the summaries scored against them hold a sentence a line."""

    def __init__(self, texts: Sequence[str], language: str = "en") -> None:
        self.texts = texts
        letters = "".join(filter(str.isalpha, "".join(texts)))
        # rouge-score drops every letter outside ASCII, which would split "für" and score Chinese as zero.
        english = language == "en" and 2 * len(letters.encode("ascii", "ignore")) >= len(letters)
        self._tokenize = stems if english else any_words
        self._lines = [self._tokenize_lines(text) for text in texts]
        self._ngrams: dict[int, list[Counter[Tokens]]] = {}

    def tokens(self, text: str) -> Tokens:
        return tuple(chain.from_iterable(self._tokenize_lines(text)))

    def ngrams(self, order: int) -> list[Counter[Tokens]]:
        """Each reference's counts."""
        if order not in self._ngrams:
            self._ngrams[order] = [_ngrams(self.tokens(text), order) for text in self.texts]
        return self._ngrams[order]

    def rouge(self, summary: str, order: int) -> float:
        """ROUGE-N F1, the mean over the references."""
        ours = _ngrams(self.tokens(summary), order)
        return fmean(_f1((ours & theirs).total(), ours.total(), theirs.total()) for theirs in self.ngrams(order))

    def rouge_lsum(self, summary: str) -> float:
        """Prediction-level ROUGE-L F1 (`rougeLsum`), the mean over the references."""
        ours = self._tokenize_lines(summary)
        return fmean(_union_f1(ours, theirs) for theirs in self._lines)

    def rouge_l(self, summary: str) -> float:
        """Whole-text ROUGE-L F1 (`rougeL`), the mean over the references."""
        return fmean(_union_f1([self.tokens(summary)], [self.tokens(text)]) for text in self.texts)

    def rouges(self, summary: str, *, whole: bool = False) -> dict[str, float]:
        longest = self.rouge_l(summary) if whole else self.rouge_lsum(summary)
        return {"rouge1": self.rouge(summary, 1), "rouge2": self.rouge(summary, 2), "rougeL": longest}

    def bleu(self, summary: str) -> tuple[float, float]:
        """BLEU-1 and BLEU-2 against all the references at once."""
        score = self._bleu.corpus_score([_one_line(summary)], None)
        return score.bp * score.precisions[0], score.score

    @cached_property
    def _bleu(self) -> BLEU:
        tokenizer = "13a" if self._tokenize is stems else "zh"
        return BLEU(max_ngram_order=2, tokenize=tokenizer, references=[[_one_line(text)] for text in self.texts])

    def _tokenize_lines(self, text: str) -> list[Tokens]:
        return [self._tokenize(line) for line in text.split("\n")]


def bleu(summary: str, references: Sequence[str], order: int) -> float:
    """BLEU, cumulative to any order, against all the references at once."""
    return BLEU(max_ngram_order=order).corpus_score([_one_line(summary)], [[_one_line(r)] for r in references]).score


def relative_utility(chosen: Iterable[int], utilities: Sequence[float], count: int) -> float:
    """The chosen sentences' utility over that of the best `count`. NaN where no sentence has any."""
    best = sum(sorted(utilities, reverse=True)[:count])
    return 100 * sum(utilities[index] for index in chosen) / best if best > 0 else float("nan")


class Characters:
    """Compares spans of one text by their characters, white space aside."""

    def __init__(self, text: str) -> None:
        self._visible = ~np.fromiter(map(str.isspace, text), bool, len(text))

    def recall(self, kept: Iterable[tuple[int, int]], wanted: Iterable[tuple[int, int]]) -> float:
        theirs = self._covered(wanted)
        return 100 * float((self._covered(kept) & theirs).sum() / theirs.sum())

    def f1(self, kept: Iterable[tuple[int, int]], wanted: Iterable[tuple[int, int]]) -> float:
        ours, theirs = self._covered(kept), self._covered(wanted)
        return _f1(int((ours & theirs).sum()), int(ours.sum()), int(theirs.sum()))

    def _covered(self, spans: Iterable[tuple[int, int]]) -> Bools:
        covered = np.zeros_like(self._visible)
        for start, end in spans:
            covered[start:end] = True
        return covered & self._visible


def _one_line(text: str) -> str:
    return text.replace("\n", " ")


@lru_cache(maxsize=1 << 17)
def _stem(word: str) -> Tokens:
    return tuple(_TOKENIZER.tokenize(word))


@lru_cache(maxsize=1 << 13)
def stems(line: str) -> Tokens:
    return tuple(chain.from_iterable(map(_stem, line.split())))


def any_words(line: str) -> Tokens:
    return tuple(_ANY_WORD.findall(unicodedata.normalize("NFC", line).casefold()))


def _ngrams(tokens: Tokens, order: int) -> Counter[Tokens]:
    return Counter(zip(*(tokens[shift:] for shift in range(order)), strict=False))


def _f1(hits: int, ours: int, theirs: int) -> float:
    return 200 * hits / (ours + theirs) if hits else 0.0


def _union_f1(summary: Sequence[Tokens], reference: Sequence[Tokens]) -> float:
    """A reference word is hit if it is in its line's common subsequence with any line of the summary (Lin 2004)."""
    ours = Counter(chain.from_iterable(summary))
    hits = Counter(
        line[place] for line in reference for place in {p for other in summary for p in _subsequence(line, other)}
    )
    return _f1((hits & ours).total(), ours.total(), sum(map(len, reference)))


@lru_cache(maxsize=1 << 15)
def _subsequence(reference: Tokens, summary: Tokens) -> tuple[int, ...]:
    """The places in `reference` of a longest common subsequence, with rouge-score's choice among equals.

    Bit-parallel: bit i of columns[j] is clear where the usual table grows from row i to row i + 1 in column j.
    """
    places: dict[str, int] = {}
    for place, token in enumerate(reference):
        places[token] = places.get(token, 0) | 1 << place
    columns = [column := (1 << len(reference)) - 1]
    for token in summary:
        matched = column & places.get(token, 0)
        columns.append(column := (column + matched) | (column - matched))
    common, i, j = [], len(reference), len(summary)
    while i and j:
        if reference[i - 1] == summary[j - 1]:
            common.append(i - 1)
            i, j = i - 1, j - 1
        elif columns[j] >> (i - 1) & 1:
            i -= 1
        else:
            j -= 1
    return tuple(common)
