"""Print the opinion summarizer's tables, in Markdown.

python benchmarks/opinions.py known [--items tuning|first|second]
python benchmarks/opinions.py rated REVIEWS [--half tuning|scoring] [--least N]
python benchmarks/opinions.py sample REVIEWS... [--items N]
python benchmarks/opinions.py rouge GOLD.jsonl [--split test|dev] [--model MODEL]
python benchmarks/opinions.py topics GOLD.jsonl [--split ...] [--model MODEL]
python benchmarks/opinions.py speed REVIEWS

REVIEWS is any file that `cnatar opinions` reads. GOLD holds records of {"id", "reviews", "references", "split"}.
"""

import json
import random
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from pathlib import Path
from statistics import fmean

import click
import numpy as np
from timing import CNATAR, command, processor, table

from cnatar.opinions.reading import Fields, read_items
from cnatar.settings import Runtime

SYSTEMS = "lead lexrank extractor paper paper-no-nucleus verbatim consensus oracle".split()  # noqa: SIM905
ROUGE = ("rouge1", "rouge2", "rougeL")
SAMPLES = 150
ASIDES = [
    "I bought this in March.", "It arrived on a Tuesday.", "This was a present for my sister.",
    "We live in a small town.", "I read a lot of reviews first.", "My neighbour told me about it.",
    "This is my first review.", "I paid by card.",
]  # fmt: skip

file = click.Path(exists=True, dir_okay=False, path_type=Path)
half = click.option("--half", type=click.Choice(["tuning", "scoring"]), default="scoring")
split = click.option("--split", default="test")
model = click.option("--model", type=file)


@click.group(help=__doc__)
def main():
    pass


def summarizer(model=None):
    from cnatar.opinions.summarizer import Summarizer  # Not at the top: a child's peak memory starts at its parent's.

    return Summarizer.load(model)


def halved(things, half):
    return list(things)[half == "scoring" :: 2]


def seeded(item, asides, seed, count=120):
    """Reviews that make each point a known number of times, and (sentiment, wordings, count) for each point."""
    chance, reviews, truth = random.Random(seed), [[] for _ in range(count)], []
    for side, points in item.items():
        for wordings in points:
            truth.append((side, wordings, chance.randint(6, 45) if side == "positive" else chance.randint(5, 25)))
            for number in chance.sample(range(count), truth[-1][2]):
                reviews[number].append(chance.choice(wordings))
    for review in reviews:
        if not review or chance.random() < 0.3:
            review.append(chance.choice(asides))
        chance.shuffle(review)
    return [" ".join(review) for review in reviews], truth


def counted(reviews):
    return [(one.evidence[0].text, one.sentiment, one.support) for one in summarizer().summarize(reviews).sentences]


def key_points(reviews, threshold):
    """Key point analysis's procedure, with our likeness and tone in place of its trained models.

    Each sentiment's sentences are matched to one another, candidates are taken by their matches unless they match one
    that was taken, and each sentence then counts for its best key point.
    """
    from cnatar.opinions.selection.meanings import Meanings
    from cnatar.opinions.selection.points import sentiment
    from cnatar.opinions.text import passages

    meanings, every, found = Meanings([], Runtime()), passages(reviews), []
    meanings.centre_on(list(dict.fromkeys(passage.text for passage in every)))
    for side in "positive", "negative":
        tones = meanings.tones([passage.text for passage in every])
        own = [passage for passage, tone in zip(every, tones, strict=True) if sentiment(tone) == side]
        likeness, taken = meanings.likeness(*[[passage.text for passage in own]] * 2), []
        for row in np.argsort(-(likeness > threshold).sum(1), kind="stable"):
            if (likeness[row, taken] <= threshold).all():
                taken.append(row)
        best = np.where(likeness[:, taken].max(1) > threshold, likeness[:, taken].argmax(1), -1)
        for place, row in enumerate(taken):
            found.append((own[row].text, side, len({own[match].review for match in np.flatnonzero(best == place)})))
    return sorted(found, key=lambda point: -point[2])[:10]


@main.command()
@click.option("--items", "name", type=click.Choice(["tuning", "first", "second"]), default="second")
@click.option("--threshold", default=-1.5, help="Of key point analysis; the best on the tuning items.")
def known(name, threshold):
    """Model-written reviews with known counts."""
    items = tomllib.loads(Path(__file__).with_name("opinion_data").joinpath(f"{name}.toml").read_text("utf-8"))
    sets, rows = [seeded(item, ASIDES, seed) for item in items.values() for seed in (0, 1)], []
    for label, system in ("cnatar", counted), ("key point analysis", lambda reviews: key_points(reviews, threshold)):
        held = Counter()
        for reviews, truth in sets:
            printed = system(reviews)
            for side, wordings, count in truth:
                own = [point for point in printed if point[0] in wordings]
                right = len(own) == 1 and own[0][1] == side
                close = right and abs(own[0][2] - count) <= count / 4
                held.update(
                    points=1, printed=int(bool(own)), once=int(len(own) == 1), right=int(right), close=int(close)
                )
        rows.append([label, *(held[key] for key in ("points", "printed", "once", "right", "close"))])
    table(["System", "Points", "Printed", "Once", "And the right sentiment", "And a count within 25%"], rows)


@main.command()
@click.argument("reviews", type=file)
@half
@click.option("--least", default=15, help="Take the items with so many rated reviews.")
@click.option("--item-field")
@click.option("--text-field")
def rated(reviews, half, least, item_field, text_field):
    """Real reviews, summarized with their ratings hidden."""
    items = [item for item in read_items([reviews], Fields(item_field, text_field)) if len(item.ratings) >= least]
    complains, stars, gaps = [], {"positive": [], "negative": []}, []
    for item in halved(items, half):
        summary = summarizer().summarize(item.reviews)
        behind = {
            side: {source.review for one in summary.sentences if one.sentiment == side for source in one.evidence}
            for side in stars
        }
        if fmean(rating <= 2 for rating in item.ratings.values()) >= 0.15:
            complains.append(bool(behind["negative"]))
        own = {side: [item.ratings[review] for review in behind[side] if review in item.ratings] for side in stars}
        for side in stars:
            stars[side] += own[side]
        if all(own.values()):
            gaps.append(fmean(own["positive"]) - fmean(own["negative"]))
    rows = [
        ["Items", len(halved(items, half))],
        ["Of those with 15% of one or two stars, hold a complaint", f"{sum(complains)} of {len(complains)}"],
        *([f"Mean stars behind {side} points", fmean(own)] for side, own in stars.items()),
        ["Mean gap within an item", fmean(gaps)],
    ]
    table(["", ""], rows, ".2f")


@main.command()
@click.argument("files", type=file, nargs=-1)
@click.option("--items", "count", default=9, help="From each file.")
@click.option("--seed", default=2)
def sample(files, count, seed):
    """Print pairs of a point and a sentence counted for it, and points beside their whole review, to be labelled."""
    points = []
    for path in files:
        items = halved([item for item in read_items([path], Fields()) if item.count >= 30], "scoring")
        for item in random.Random(seed).sample(items, min(count, len(items))):
            for one in summarizer().summarize(item.reviews).sentences:
                review = " ".join(item.reviews[one.evidence[0].review].split())
                points.append({"point": one.text, "review": review, "others": [own.text for own in one.evidence[1:]]})
    pairs = [(point["point"], other) for point in points for other in point["others"]]
    for own in pairs, [(point["point"], point["review"]) for point in points]:
        for number, pair in enumerate(random.Random(seed).sample(own, min(SAMPLES, len(own))), 1):
            print(number, *pair, sep="\t")


def products(gold, split):
    from cnatar.evaluation import datasets

    lines = [line for line in gold.read_bytes().splitlines() if json.loads(line).get("split", split) == split]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "products.jsonl").write_bytes(b"\n".join(lines))
        return datasets.load(str(Path(folder, "products.jsonl")))


@main.command()
@click.argument("gold", type=file)
@split
@model
def rouge(gold, split, model):
    """Against crowd-written summaries."""
    from cnatar.evaluation import bootstrap, run
    from cnatar.evaluation.scorecard import Key
    from cnatar.evaluation.systems import ReviewSystems

    factory = ReviewSystems(model=model)
    report = run.evaluate(products(gold, split), factory.named(SYSTEMS), factory.ranker())

    def values(system, measure):
        return np.array(report.values(Key(system, "own length", measure)))

    def difference(system, baseline, measure):
        interval = bootstrap.interval(values(system, measure) - values(baseline, measure))
        return "{:+.2f} ({:+.2f} to {:+.2f})".format(*interval)

    columns = [*((measure, 2) for measure in ROUGE), ("selfbleu3", 1), ("selfbleu4", 1), ("words", 0)]
    table(
        ["System", "ROUGE-1", "ROUGE-2", "ROUGE-L", "Self-BLEU-3", "Self-BLEU-4", "Words"],
        [[name, *(f"{values(name, measure).mean():.{digits}f}" for measure, digits in columns)] for name in SYSTEMS],
    )
    pairs = [("consensus", "extractor"), ("consensus", "verbatim"), ("paper", "extractor")]
    table(
        ["Paired difference (95% interval)", "ROUGE-1", "ROUGE-2", "ROUGE-L"],
        [[" − ".join(pair), *(difference(*pair, measure) for measure in ROUGE)] for pair in pairs],
    )
    print(report.signature)


@main.command()
@click.argument("gold", type=file)
@split
@model
def topics(gold, split, model):
    """The paper's tables 9 and 7."""
    from cnatar import encoders, languages
    from cnatar.evaluation import bootstrap
    from cnatar.opinions.text import passages

    loaded = summarizer(model)
    tree, encoder = loaded.model_file.model.tree, encoders.load(languages.row("en").large.sentences, Runtime())
    levels, parents = np.array(tree.levels), np.array(tree.parents)
    leaves, branches = np.flatnonzero(levels == levels.max()), np.flatnonzero(levels == levels.max() - 1)
    related = parents[leaves, None] == branches
    sizes, own, others = [], [], []
    for product in products(gold, split).examples:
        found = loaded.topics([passage.text for passage in passages(product.reviews)])
        logdets = found.posteriors.covariance.logdet().numpy()
        sizes.append([logdets[levels == level].mean() for level in range(levels.max() + 1)])
        vectors = encoder.sentences(found.sentences())
        cosines = vectors[leaves] @ vectors[branches].T
        own.append(cosines[related].mean())
        others.append(cosines[~related].mean())
    rows = [(f"Log determinant, level {level}", values) for level, values in enumerate(np.transpose(sizes), 1)]
    rows += [("Cosine of a leaf with its parent", own), ("With the other parents", others)]
    rows += [("Their difference", np.subtract(own, others))]
    cell = "{:.3f} ({:.3f} to {:.3f})"
    table(["", "Mean (95% interval)"], [[name, cell.format(*bootstrap.interval(row))] for name, row in rows])


@main.command()
@click.argument("reviews", type=file)
@click.option("--count", "counts", type=int, multiple=True, default=[8, 1000, 10_000])
def speed(reviews, counts):
    """The whole command, on the distinct reviews of the largest items, taken as one item's."""
    items = sorted(read_items([reviews], Fields()), key=lambda item: -item.count)
    texts = list(dict.fromkeys(text for item in items for text in item.reviews))[: max(counts)]
    del items

    def timed(count, note=""):
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "item.jsonl")).write_text(json.dumps({"id": "item", "reviews": texts[:count]}))
            seconds, gigabytes, _ = command([*CNATAR, "opinions", "summarize", path])
        return [f"{count:,}{note}", f"{sum(len(text.split()) for text in texts[:count]):,}", seconds, gigabytes]

    rows = [timed(count) for count in counts]
    if 1000 in counts:
        with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
            try:
                rows.append(timed(1000, ", beside a busy process"))
            finally:
                busy.kill()
    table(["Reviews", "Words", "Seconds", "Peak GB"], rows)
    print(processor())


if __name__ == "__main__":
    main()
