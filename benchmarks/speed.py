"""Speed and memory beside the peers, in one run. docs/speed.md says how to set the peers up."""

import json
import os
import statistics
import sys
import tempfile
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

import click
import numpy as np
from timing import CNATAR, command, processor, seconds, table, texts

from cnatar import Document, Ranker, languages, store

PEER = Path(__file__).with_name("peer.py")
PRESETS = ("standard", "large", "published", "fast")
STAGES = ("parse", "embed", "network", "score", "cluster", "select")
BES = "bert-extractive-summarizer"
# What holds each library, ours and the peers', to the instructions of a processor that has AVX2 alone.
AVX2 = {
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "OPENBLAS_CORETYPE": "Haswell",
}


@click.command()
@click.argument("articles", type=click.Path(exists=True))
@click.argument("parts", type=click.Choice(["warm", "cold", "stages"]), nargs=-1)
@click.option("--peers", required=True, help=f"The Python that has {BES} and pytextrank.")
@click.option("--limit", default=100, help="How many articles the systems with a model take.")
@click.option("--many", default=2000, help="How many articles `fast` and LexRank take: the file's, over and over.")
@click.option("--avx2", is_flag=True, help="Act as a processor without VNNI or AVX-512.")
def main(articles, parts, peers, limit, many, avx2):
    os.environ.update(AVX2 if avx2 else {})
    english, documents = languages.row("en"), texts(articles, limit)
    bes = [peers, PEER, "bes", store.hub_folder(english.large.words), articles]
    print(f"{processor()}{', held to AVX2' * avx2}\n")
    if not parts or "warm" in parts:
        systems = {BES: bes} | {f"`{p}`": [sys.executable, PEER, "cnatar", p, articles] for p in PRESETS}
        systems["pytextrank"] = [peers, PEER, "pytextrank", store.spacy_pipeline(english), articles]
        systems["sumy LexRank"] = [sys.executable, PEER, "sumy", "-", articles]
        peer = warm(systems, documents)
        in_bulk(list(islice(cycle(texts(articles)), many)), peer / words(documents))
    if not parts or "cold" in parts:
        cold(bes, documents[0])
    if not parts or "stages" in parts:
        stages(documents)


def words(documents):
    return statistics.mean(len(text.split()) for text in documents)


def warm(systems, documents):
    """-> the first system's seconds a document"""
    rows = []
    for name, arguments in systems.items():
        _, memory, output = command([*arguments, len(documents)])
        taken = float(output.split()[-1])  # pytextrank prints a path when it is imported.
        rows.append([name, taken, f"{(rows[0][1] if rows else taken) / taken:,.1f}", memory])
    table([f"{len(documents)} articles of {words(documents):.0f} words", "Seconds each", "Times BES", "Peak GB"], rows)
    return rows[0][1]


def in_bulk(documents, peer_seconds_a_word):
    """The whole command, start-up and all, beside LexRank's warm loop. BES's time is scaled by the words."""
    with tempfile.TemporaryDirectory() as scratch:
        (file := Path(scratch, "rows.jsonl")).write_text("".join(json.dumps({"text": t}) + "\n" for t in documents))
        fast = command([*CNATAR, "summarize", "--preset", "fast", "-n", 3, "-q", file])[0] / len(documents)
        sumy = float(command([sys.executable, PEER, "sumy", "-", file, len(documents)])[2])
    peer = peer_seconds_a_word * words(documents)
    table(
        [
            f"{len(documents):,} articles of {words(documents):.0f} words",
            "Articles a second",
            "Times BES",
            "Times LexRank",
        ],
        [[name, 1 / t, f"{peer / t:,.0f}", sumy / t] for name, t in {"`fast`": fast, "sumy LexRank": sumy}.items()],
    )


def cold(bes, text):
    python = "import sys, pathlib, cnatar; cnatar.rank(pathlib.Path(sys.argv[1]), preset=sys.argv[2])"
    with tempfile.TemporaryDirectory() as scratch:
        (file := Path(scratch, "article.txt")).write_text(text, "utf-8")
        runs = {BES: [*bes, 1]} | {f"`{p}`": [*CNATAR, "summarize", file, "--preset", p] for p in PRESETS}
        runs |= {f"`{p}`, from Python": [sys.executable, "-c", python, file, p] for p in ("standard", "fast")}
        runs["`cnatar --help`"] = [*CNATAR, "--help"]
        medians = {name: np.median([command(run)[:2] for _ in range(3)], axis=0) for name, run in runs.items()}
    rows = [[name, taken, medians[BES][0] / taken, memory] for name, (taken, memory) in medians.items()]
    table([f"A cold process, {len(text.split())} words, median of 3", "Seconds", "Times BES", "Peak GB"], rows)


def stages(documents):
    """One document at a time, so that nothing overlaps."""
    rows = []
    for preset in PRESETS:
        ranker, spent = Ranker.load(preset), Counter()
        ranker.rank(documents[-1])
        for text in documents:
            value = Document("", text)
            for stage in STAGES:
                taken, value = seconds(getattr(ranker, stage), value)
                spent[stage] += taken
        rows.append([f"`{preset}`", *(1000 * spent[stage] / len(documents) for stage in STAGES)])
    table(["Milliseconds", *STAGES], rows, ".1f")


if __name__ == "__main__":
    main()
