"""`published` is frozen: these are the results of its first release, on the example's sentences."""

import pytest
from scipy.stats import spearmanr

import cnatar
from cnatar import store
from cnatar.encoders.encoder import Encoder
from cnatar.encoders.model_folder import ModelFolder
from cnatar.encoders.spelling import NoEncoder
from cnatar.encoders.torch_backend import TorchBackend
from cnatar.encoders.transformer import PackedEncoder
from cnatar.stages.embed.vectors import vectors
from cnatar.stages.parse.sentences import split

ORDER = "1 0 2 5 8 17 4 10 9 26 12 6 15 24 23 13 19 3 11 20 7 16 22 21 28 14 25 27 18"
TOPICS = "0 0 1 0 2 2 3 3 4 0 0 1 5 4 1 1 5 5 6 6 4 0 2 2 5 4 4 5 3"
# Percentages, in the document's order.
ON_MINILM = """7.01 11.69 6.87 2.83 4.72 6.05 2.60 2.17 5.30 3.99 4.25 1.70 3.72 2.94 0.06
3.47 2.23 4.47 1.60 2.85 2.38 1.86 2.08 2.98 3.22 0.82 3.93 0.46 1.72"""
ON_BERT_LARGE = """6.52 10.57 6.46 2.68 5.27 5.20 2.29 1.91 5.86 4.42 4.94 2.02 3.38 2.86 0.06
3.75 2.01 3.70 1.48 3.02 2.37 2.63 2.62 2.91 2.85 1.50 4.81 0.36 1.56"""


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


def test_the_models_are_unchanged_and_int8_follows_float32(article):
    """Processors round int8 differently, so the scores are held in float32, which torch gives without a conversion."""
    ranker = cnatar.Ranker.load("published")
    tuned = ranker.prepare(sentences=split(article.read_text("utf-8"))).analysis
    folder = ModelFolder(store.hub_folder(ranker.toolkit("en").word_model))
    encoder = Encoder(folder, TorchBackend(PackedEncoder.load(folder), "cpu", "float32"))
    ((words, _),) = vectors([tuned], encoder, NoEncoder())
    exact, ranking = percentages(ranker.finish(tuned.adding(word_vectors=words))), ranker.finish(tuned)
    assert exact == pytest.approx(numbers(ON_BERT_LARGE), abs=0.05)
    assert [sentence.index for sentence in ranking.top(3)] == [1, 0, 2]
    assert spearmanr(percentages(ranking), exact).statistic >= 0.98
