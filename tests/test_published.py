"""`published` is frozen: these are the results of its first release, on the example's sentences."""

import pytest

import cnatar
from cnatar.stages.parse.sentences import split

ORDER = "1 0 2 5 8 17 4 10 9 26 12 6 15 24 23 13 19 3 11 20 7 16 22 21 28 14 25 27 18"
TOPICS = "0 0 1 0 2 2 3 3 4 0 0 1 5 4 1 1 5 5 6 6 4 0 2 2 5 4 4 5 3"
# Percentages, in the document's order.
ON_MINILM = """7.01 11.69 6.87 2.83 4.72 6.05 2.60 2.17 5.30 3.99 4.25 1.70 3.72 2.94 0.06
3.47 2.23 4.47 1.60 2.85 2.38 1.86 2.08 2.98 3.22 0.82 3.93 0.46 1.72"""
ON_BERT_LARGE = """7.06 10.39 6.35 2.68 5.19 5.23 2.30 1.93 5.79 4.41 4.93 2.04 3.41 2.89 0.06
3.79 2.01 3.69 1.49 3.03 2.35 2.61 2.62 2.85 2.82 1.47 4.78 0.24 1.58"""


def numbers(text):
    return [float(word) for word in text.split()]


def percentages(ranking):
    return [100 * sentence.score for sentence in ranking.percent(100, order="document")]


def test_the_method_is_unchanged(article):
    sentences = split(article.read_text("utf-8"))
    ranking = cnatar.rank(sentences=sentences, preset="published", encoders="small", precision="float32")
    assert [sentence.index for sentence in ranking] == numbers(ORDER)
    assert [sentence.topic for sentence in ranking.percent(100, order="document")] == numbers(TOPICS)
    assert percentages(ranking) == pytest.approx(numbers(ON_MINILM), abs=0.011)
    assert [sentence.index for sentence in ranking.within(80, order="document")] == [0, 1, 3, 7, 11, 14, 25, 27]


def test_the_models_are_unchanged(article):
    """Processors round differently, so this holds less tightly."""
    ranking = cnatar.rank(sentences=split(article.read_text("utf-8")), preset="published")
    assert [sentence.index for sentence in ranking.top(3)] == [1, 0, 2]
    assert percentages(ranking) == pytest.approx(numbers(ON_BERT_LARGE), abs=0.3)
