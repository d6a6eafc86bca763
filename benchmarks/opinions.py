"""Print the opinion summarizer's tables, in Markdown.

python benchmarks/opinions.py GOLD.jsonl [--split test|dev] [--model MODEL] [--part quality|signature|speed]...

GOLD holds records of {"id", "reviews", "references", "split"}.
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, cycle, islice
from pathlib import Path
from statistics import fmean, median

import click
import numpy as np

from cnatar import encoders, languages
from cnatar.evaluation import bootstrap, datasets, run
from cnatar.evaluation.examples import Example
from cnatar.evaluation.scorecard import Key
from cnatar.evaluation.systems import ReviewSystems
from cnatar.opinions.recursum.hardware import limit_threads
from cnatar.opinions.summarizer import SHIPPED, Summarizer
from cnatar.opinions.text import passages
from cnatar.opinions.words import words
from cnatar.settings import Runtime

SYSTEMS = "lead lexrank extractor paper paper-no-nucleus generated verbatim quoted consensus oracle".split()  # noqa: SIM905
ROUGE = ("rouge1", "rouge2", "rougeL")


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join("| " + " | ".join(row) + " |" for row in [header, ["---"] * len(header), *rows]) + "\n"


def quality(path: Path, products: list[Example], model: Path) -> Iterator[str]:
    factory = ReviewSystems(model=model)
    report = run.evaluate(datasets.load(str(path)), factory.named(SYSTEMS), factory.ranker())

    def values(system: str, measure: str) -> np.ndarray:
        return np.array(report.values(Key(system, "own length", measure)))

    def mean(system: str, measure: str, digits: int) -> str:
        return "" if np.isnan(own := values(system, measure)).all() else f"{np.nanmean(own):.{digits}f}"

    def difference(system: str, baseline: str, measure: str) -> str:
        return "{:+.2f} ({:+.2f} to {:+.2f})".format(
            *bootstrap.interval(values(system, measure) - values(baseline, measure))
        )

    columns = [*((measure, 2) for measure in ROUGE), ("selfbleu3", 1), ("selfbleu4", 1), ("words", 0), ("generated", 0)]
    yield table(
        ["System", "ROUGE-1", "ROUGE-2", "ROUGE-L", "Self-BLEU-3", "Self-BLEU-4", "Words", "Generated, %"],
        ([system, *(mean(system, *column) for column in columns)] for system in SYSTEMS),
    )
    pairs = [("consensus", "extractor"), ("consensus", "quoted"), ("paper", "extractor")]
    yield table(
        ["Paired difference (95% interval)", "ROUGE-1", "ROUGE-2", "ROUGE-L"],
        ([" − ".join(pair), *(difference(*pair, measure) for measure in ROUGE)] for pair in pairs),
    )
    summarizer = Summarizer.load(model)
    printed = [sentence for product in products for sentence in summarizer.summarize(product.reviews).sentences]
    generated = sum(not sentence.quoted for sentence in printed)
    clauses = sum(one.quoted and words(one.text) != words(one.evidence[0].text) for one in printed)
    yield f"consensus prints {len(printed)} sentences: {generated} generated, {clauses} quoted in part.\n"
    yield report.signature + "\n"


def signature(path: Path, products: list[Example], model: Path) -> Iterator[str]:
    """The paper's tables 9 and 7."""
    summarizer = Summarizer.load(model)
    tree, encoder = summarizer.model_file.model.tree, encoders.load(languages.row("en").large.sentences, Runtime())
    levels, parents = np.array(tree.levels), np.array(tree.parents)
    leaves, branches = np.flatnonzero(levels == levels.max()), np.flatnonzero(levels == levels.max() - 1)
    related = parents[leaves, None] == branches
    sizes, own, others = [], [], []
    for product in products:
        topics = summarizer.topics([passage.text for passage in passages(product.reviews)])
        logdets = topics.posteriors.covariance.logdet().numpy()
        sizes.append([logdets[levels == level].mean() for level in range(levels.max() + 1)])
        vectors = encoder.sentences(topics.sentences())
        cosines = vectors[leaves] @ vectors[branches].T
        own.append(cosines[related].mean())
        others.append(cosines[~related].mean())
    rows = [(f"Log determinant, level {level}", values) for level, values in enumerate(np.transpose(sizes), 1)]
    rows += [("Cosine of a leaf with its parent", own), ("With the other parents", others)]
    rows += [("Their difference", np.subtract(own, others))]
    cell = "{:.3f} ({:.3f} to {:.3f})"
    yield table(["", "Mean (95% interval)"], ([name, cell.format(*bootstrap.interval(row))] for name, row in rows))


def speed(path: Path, products: list[Example], model: Path) -> Iterator[str]:
    # A number on each, so that no review is dropped as a repeat.
    reviews = islice(cycle(chain.from_iterable(product.reviews for product in products)), 1000)
    record = {"id": "many", "reviews": [f"{number} {review}" for number, review in enumerate(reviews)]}
    command = [sys.executable, "-m", "cnatar", "opinions", "summarize", "--model", str(model)]
    start = time.perf_counter()
    subprocess.run(command, input=json.dumps(record), text=True, check=True, stdout=subprocess.DEVNULL)
    whole = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)

    summarizer, seconds = Summarizer.load(model), []
    for product in [products[-1], *products]:  # The first is to warm it.
        start = time.perf_counter()
        summarizer.summarize(product.reviews)
        seconds.append(time.perf_counter() - start)
    warm = seconds[1:]
    rows = [
        ["Eight reviews, warm", f"{median(warm):.2f} s median, {fmean(warm):.2f} s mean, {max(warm):.2f} s at most"],
        ["1,000 reviews of one item, the whole command", f"{whole:.1f} s, {peak:.2f} GB"],
    ]
    yield table(["Job", "Cost"], rows)


# Speed is first because a child's peak memory starts at its parent's size.
PARTS = {"speed": speed, "quality": quality, "signature": signature}


@click.command(help=__doc__)
@click.argument("gold", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--split", default="test", show_default=True)
@click.option("--model", type=click.Path(exists=True, path_type=Path), default=SHIPPED)
@click.option("--part", "parts", type=click.Choice(list(PARTS)), multiple=True)
def main(gold: Path, split: str, model: Path, parts: tuple[str, ...]) -> None:
    limit_threads(Runtime())
    lines = [line for line in gold.read_bytes().splitlines() if json.loads(line).get("split", split) == split]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "products.jsonl")
        path.write_bytes(b"\n".join(lines))
        products = datasets.load(str(path)).examples
        for name, part in PARTS.items():
            if name in (parts or PARTS):
                for text in part(path, products, model):
                    click.echo(text)


if __name__ == "__main__":
    main()
