"""What people do with a question when they have no summarizer: BM25, or the cosine of sentence vectors."""

import math
from collections import Counter
from functools import lru_cache
from statistics import fmean

from cnatar.evaluation.case import Case, Summarizer
from cnatar.evaluation.examples import best_first
from cnatar.evaluation.measures import any_words, stems
from cnatar.pipeline import Ranker

K1, B = 1.2, 0.75


def bm25(case: Case) -> Summarizer:
    """Okapi BM25 with each sentence as a document, without stop words, on the tokens that ROUGE counts."""
    assert case.question
    counts = [_terms(sentence, case.language) for sentence in case.sentences]
    usual, scores = fmean(own.total() for own in counts) or 1, [0.0] * len(counts)
    for term in _terms(case.question.query, case.language):
        holders = [(place, own) for place, own in enumerate(counts) if term in own]
        rarity = math.log(1 + (len(counts) - len(holders) + 0.5) / (len(holders) + 0.5))
        for place, own in holders:
            scores[place] += rarity * own[term] * (K1 + 1) / (own[term] + K1 * (1 - B + B * own.total() / usual))
    return case.in_order(best_first(scores))


def cosine(case: Case, ranker: Ranker) -> Summarizer:
    assert case.question
    analysis, encoder = case.embedded(ranker), ranker.toolkit(case.language).sentence_encoder()
    vectors = dict(zip((sentence.text for sentence in analysis.sentences), analysis.sentence_vectors, strict=True))
    others = [case.question.query, *(unit.text for unit in analysis.unranked)]
    vectors |= zip(others, encoder.sentences(others), strict=True)
    return case.in_order(best_first(vectors[text] @ vectors[case.question.query] for text in case.sentences))


@lru_cache(maxsize=1 << 13)
def _terms(text: str, language: str) -> Counter[str]:
    from spacy.util import get_lang_class

    stop_words = get_lang_class(language).Defaults.stop_words
    words = [word for word in any_words(text) if word not in stop_words]
    return Counter(stems(" ".join(words)) if language == "en" else words)
