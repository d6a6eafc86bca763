"""The default precision against float32: `python benchmarks/fidelity.py ARTICLES.jsonl [PRESET]...`."""

import sys

import numpy as np
from scipy.stats import spearmanr
from timing import table

import cnatar
from cnatar import encoders
from cnatar.evaluation import datasets
from cnatar.evaluation.cache import Cache
from cnatar.evaluation.measures import References


def compare(tuned, exact, example):
    rankings = [ranker.finish(Cache().embedded(ranker, example.document)) for ranker in (tuned, exact)]
    scores = [[sentence.score for sentence in ranking.percent(100, order="document")] for ranking in rankings]
    tops = [ranking.top(3, order="document") for ranking in rankings]
    same = len({s.index for s in tops[0]} & {s.index for s in tops[1]}) / len(tops[1])
    return spearmanr(*scores).statistic, same, *(References(example.references).rouge(str(top), 1) for top in tops)


def figures(preset, examples):
    tuned, exact = cnatar.Ranker.load(preset), cnatar.Ranker.load(preset, precision="float32")
    rows = np.array([compare(tuned, exact, example) for example in examples])
    rho, same, *rouge = rows.mean(axis=0)
    return f"`{preset}`", encoders.precision(tuned.runtime), rho, rows[:, 0].min(), f"{same:.1%}", *rouge


if __name__ == "__main__":
    examples = datasets.load(sys.argv[1], limit=100).examples
    header = ["Preset", "Precision", "Spearman, mean", "least", "Top three the same", "ROUGE-1", "in float32"]
    table(header, (figures(preset, examples) for preset in sys.argv[2:] or ("standard", "large", "published")))
