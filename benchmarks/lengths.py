"""Cost against length, and bounded against exact rankings: `python benchmarks/lengths.py DATA [PRESET]...`."""

import resource
import sys
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr
from timing import seconds, table, texts

import cnatar
from cnatar.evaluation.cache import Cache
from cnatar.stages import cluster
from cnatar.stages.network import edges, neighbours
from cnatar.types.analysis import merge

LENGTHS = (500, 5_000, 50_000, 200_000)


def book(data, words):
    """Whole paragraphs of stories, then papers, none of them twice."""
    paragraphs = []
    for paragraph in "\n\n".join(texts(data / "stories.jsonl") + texts(data / "papers-full.jsonl")).split("\n\n"):
        paragraphs.append(paragraph)
        if (words := words - len(paragraph.split())) <= 0:
            return "\n\n".join(paragraphs)


def growth(data, rankers):
    """Presets on the same models share one parse and embedding, whose time counts for each."""
    yield "Words", "Preset", "Seconds", "With `--words` at a quarter", "Peak GB so far"
    rankers[0].rank(texts(data / "news-cnn.jsonl", 1)[0])
    for words in LENGTHS:
        document, embedded = cnatar.Document("", book(data, words)), {}
        for ranker in rankers:
            if (key := ranker.fingerprint("embed")) not in embedded:
                embedded[key] = seconds(lambda r=ranker, d=document: r.embed(r.parse(d)))
            reading, analysis = embedded[key]
            ranking_time, ranking = seconds(ranker.finish, analysis)
            cutting, _ = seconds(ranking.within, words // 4)
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
            yield (
                f"{words:,}",
                f"`{ranker.settings.preset}`",
                reading + ranking_time,
                reading + ranking_time + cutting,
                peak,
            )


def agreement(data, rankers):
    yield "Bounded against exact", "Nodes", "Spearman of scores", "Top tenth the same"
    for ranker in rankers:
        # The bounds hardly bind on one story, so three are joined.
        parts = [Cache().embedded(ranker, cnatar.Document("", text)) for text in texts(data / "stories.jsonl", 3)]
        analysis = merge(parts)
        bounded = ranker.finish(analysis)
        limits = [(neighbours, "_BLOCK"), (neighbours, "EXACT_NODES"), (neighbours, "EDGE_BUDGET")]
        limits += [(edges, "EXACT_NODES"), (cluster, "MOST_CLUSTERED")]
        saved = [getattr(*limit) for limit in limits]
        for limit in limits:
            setattr(*limit, 10**9)
        exact = ranker.finish(analysis)
        for limit, value in zip(limits, saved, strict=True):
            setattr(*limit, value)
        scores = [[s.score for s in ranking.percent(100, order="document")] for ranking in (bounded, exact)]
        same = np.isin(*([s.index for s in ranking.percent(10)] for ranking in (bounded, exact))).mean()
        yield (
            f"`{ranker.settings.preset}`",
            len(analysis.nodes.token),
            float(spearmanr(*scores).statistic),
            f"{same:.0%}",
        )


if __name__ == "__main__":
    for measure in (growth, agreement):
        header, *rows = measure(Path(sys.argv[1]), [*map(cnatar.Ranker.load, sys.argv[2:] or ["standard", "large"])])
        table(header, rows)
