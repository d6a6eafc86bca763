"""Cost against length, and bounded against exact rankings. `DATA` is the folder of the ranking sets."""

import sys
from pathlib import Path

import click
import numpy as np
from scipy.stats import spearmanr
from timing import command, processor, seconds, table, texts

import cnatar
from cnatar.evaluation.cache import Cache
from cnatar.stages import cluster
from cnatar.stages.network import edges, neighbours
from cnatar.types.analysis import merge

PRESETS = ("standard", "large", "published", "fast")
CHARACTERS = 200_000
preset_option = click.option("--preset", "presets", multiple=True, default=PRESETS)
data_argument = click.argument("data", type=click.Path(exists=True, path_type=Path))
main = click.Group(help=__doc__)


def book(data, words):
    """Whole paragraphs of stories, then papers, none of them twice."""
    paragraphs = []
    for paragraph in "\n\n".join(texts(data / "stories.jsonl") + texts(data / "papers-full.jsonl")).split("\n\n"):
        paragraphs.append(paragraph)
        if (words := words - len(paragraph.split())) <= 0:
            return "\n\n".join(paragraphs)


def cost(data, preset, what):
    """Warm seconds, and the peak of a process of its own."""
    _, memory, output = command([sys.executable, __file__, "one", data, preset, what])
    return f"{float(output):.3g} s, {memory:.2f} GB"


@main.command(hidden=True)
@data_argument
@click.argument("preset")
@click.argument("what")
def one(data, preset, what):
    text = book(data, int(what)) if what.isdecimal() else book(data, CHARACTERS // 4) if what == "prose" else what
    text = text if what.isdecimal() else (text * -(-CHARACTERS // len(text)))[:CHARACTERS]
    ranker = cnatar.Ranker.load(preset)
    ranker.rank(texts(data / "news-cnn.jsonl", 1)[0])
    print(seconds(lambda: ranker.rank(text).within(len(text.split()) // 4))[0])


@main.command()
@data_argument
@preset_option
@click.option("--words", multiple=True, default=(2_000, 20_000, 200_000))
def growth(data, presets, words):
    """Ranking, and cutting to a quarter of the words."""
    rows = [[f"`{preset}`", *(cost(data, preset, count) for count in words)] for preset in presets]
    table([processor(), *(f"{count:,} words" for count in words)], rows)


@main.command()
@data_argument
@preset_option
def repeats(data, presets):
    """Prose beside one word over and over."""
    rows = [[f"`{preset}`", *(cost(data, preset, what) for what in ("prose", "word "))] for preset in presets]
    table([f"{CHARACTERS:,} characters", "Prose", "One word"], rows)


@main.command()
@data_argument
@preset_option
def agreement(data, presets):
    """The bounds hardly bind on one story, so three are joined."""
    rows = []
    for ranker in map(cnatar.Ranker.load, presets):
        analysis = merge([Cache().embedded(ranker, cnatar.Document("", t)) for t in texts(data / "stories.jsonl", 3)])
        bounded = ranker.finish(analysis)
        limits = [(neighbours, "_BLOCK"), (neighbours, "EXACT_NODES"), (neighbours, "EDGE_BUDGET")]
        limits += [(edges, "EXACT_NODES"), (edges, "MOST_LOANS"), (cluster, "MOST_CLUSTERED")]
        saved = [getattr(*limit) for limit in limits]
        for limit in limits:
            setattr(*limit, 10**9)
        exact = ranker.finish(analysis)
        for limit, value in zip(limits, saved, strict=True):
            setattr(*limit, value)
        scores = [[s.score for s in ranking.percent(100, order="document")] for ranking in (bounded, exact)]
        same = np.isin(*([s.index for s in ranking.percent(10)] for ranking in (bounded, exact))).mean()
        rows.append(
            [f"`{ranker.settings.preset}`", len(analysis.nodes.token), spearmanr(*scores).statistic, f"{same:.0%}"]
        )
    table(["Bounded against exact", "Nodes", "Spearman of scores", "Top tenth the same"], rows)


if __name__ == "__main__":
    main()
