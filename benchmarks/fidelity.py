"""The default precision against float32: `python benchmarks/fidelity.py ARTICLES.jsonl LIMIT [PRESET]...`."""

import sys

import numpy as np
from scipy.stats import spearmanr
from timing import table, texts

import cnatar
from cnatar import encoders
from cnatar.evaluation.cache import Cache


def compare(tuned, exact, text):
    """Only float32 is cached, since int8 differs with the processor."""
    rankings = tuned.rank(text), exact.finish(Cache().embedded(exact, cnatar.Document("", text)))
    scores = [[sentence.score for sentence in ranking.percent(100, order="document")] for ranking in rankings]
    tops = [{sentence.index for sentence in ranking.top(3)} for ranking in rankings]
    return spearmanr(*scores).statistic, len(tops[0] & tops[1]) / len(tops[1])


def figures(preset, articles):
    tuned, exact = cnatar.Ranker.load(preset), cnatar.Ranker.load(preset, precision="float32")
    rho, same = np.array([compare(tuned, exact, text) for text in articles]).T
    return f"`{preset}`", encoders.precision(tuned.runtime), rho.mean(), rho.min(), f"{same.mean():.1%}"


if __name__ == "__main__":
    articles = texts(sys.argv[1], int(sys.argv[2]))
    header = [f"{len(articles)} articles", "Precision", "Spearman, mean", "least", "Top three the same"]
    table(header, [figures(preset, articles) for preset in sys.argv[3:] or ("standard", "large", "published")])
