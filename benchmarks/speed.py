"""Speed and memory beside the peers, in one run. docs/speed.md says how to set the peers up."""

import json
import statistics
import sys
import tempfile
from collections import Counter
from pathlib import Path

import click
import numpy as np
from timing import CNATAR, command, seconds, table, texts

from cnatar import Document, Ranker, languages, store
from cnatar.system import machine

PEER = Path(__file__).with_name("peer.py")
STAGES = ("parse", "words", "sentences", "network", "score", "cluster", "select")


@click.command()
@click.argument("articles", type=click.Path(exists=True))
@click.option("--peers", required=True, help="The Python that has bert-extractive-summarizer and pytextrank.")
@click.option("--limit", default=100)
@click.option("--only", type=click.Choice(["warm", "cold", "stages"]), multiple=True)
def main(articles, peers, limit, only):
    english, documents = languages.row("en"), texts(articles, limit)
    bes = [peers, PEER, "bes", store.hub_folder(english.large.words), articles]
    print(f"{len(documents)} documents of {statistics.mean(len(text.split()) for text in documents):.0f} words")
    if not only or "warm" in only:
        systems = {"bert-extractive-summarizer": bes}
        systems |= {f"`{p}`": [sys.executable, PEER, "cnatar", p, articles] for p in ("standard", "large", "published")}
        systems["pytextrank"] = [peers, PEER, "pytextrank", store.spacy_pipeline(english), articles]
        systems["sumy LexRank"] = [sys.executable, PEER, "sumy", "-", articles]
        rows = []
        for name, arguments in systems.items():
            _, memory, output = command([*arguments, limit])
            taken = float(output.split()[-1])  # pytextrank prints a path when it is imported.
            rows.append([name, taken, (rows[0][1] if rows else taken) / taken, memory])
        table(["System", "Seconds a document", "Times the peer", "Peak GB"], rows)
    if not only or "cold" in only:
        cold(bes, documents[0])
    if not only or "stages" in only:
        stages(documents[:30])


def cold(bes, text):
    with tempfile.NamedTemporaryFile("w", suffix=".txt") as file:
        print(text, file=file, flush=True)
        runs = {"bert-extractive-summarizer": [*bes, 1], "`cnatar --help`": [*CNATAR, "--help"]}
        runs |= {f"`{p}`": [*CNATAR, "rank", file.name, "--preset", p] for p in ("standard", "large", "published")}
        rows = [[name, *np.median([command(run)[:2] for _ in range(3)], axis=0)] for name, run in runs.items()]
    table([f"A cold process, {len(text.split())} words, median of 3", "Seconds", "Peak GB"], rows)


def stages(documents):
    """One document at a time, so that nothing overlaps."""
    from cnatar.stages.embed import vectors

    peak, rows = int8_peak(), []
    for preset in ("standard", "large", "published"):
        ranker, spent, work = Ranker.load(preset), Counter(), Counter()
        ranker.rank(documents[-1])
        toolkit = ranker.toolkit("en")
        for text in documents:
            times = {}
            times["parse"], analysis = seconds(ranker.parse, Document("", text))
            times["words"], (words,) = seconds(vectors.word_vectors, [analysis], toolkit.word_encoder())
            times["sentences"], (sentences,) = seconds(vectors.sentence_vectors, [analysis], toolkit.sentence_encoder())
            work["words"] += operations(toolkit.word_encoder(), vectors.resolved(analysis)[0])
            work["sentences"] += operations(toolkit.sentence_encoder(), [s.text for s in analysis.sentences])
            analysis = analysis.adding(word_vectors=words, sentence_vectors=sentences)
            for stage in STAGES[3:]:
                times[stage], analysis = seconds(getattr(ranker, stage), analysis)
            spent.update(times)
        shares = (f"{work[stage] / spent[stage] / peak:.0%}" for stage in ("words", "sentences"))
        rows.append([f"`{preset}`", *(round(1000 * spent[stage] / len(documents)) for stage in STAGES), *shares])
    table(["Milliseconds", *STAGES, "words, of peak", "sentences, of peak"], rows)
    print(f"\nPeak: {peak / 1e12:.2f} trillion int8 operations a second")


def operations(encoder, sentences):
    """Those of the layers' matrix products: twelve squares of the width, twice, for each layer and piece."""
    config = json.loads((encoder.folder.path / "config.json").read_bytes())
    width, layers = (
        config.get("hidden_size") or config["d_model"],
        config.get("num_hidden_layers") or config["num_layers"],
    )
    return 24 * width**2 * layers * sum(map(len, encoder.checkpoint.tokenizer.encode_batch(list(set(sentences)))))


def int8_peak(size=2048):
    """The best rate of one large int8 product on one core, times the cores."""
    from cnatar.encoders.openvino.runtime import openvino

    ops, low, high = openvino.opset13, np.float32(0), np.float32(255)
    inputs = ops.parameter([size, size], np.float32)
    weights = ops.multiply(ops.convert(ops.constant(np.ones((size, size), np.int8)), np.float32), np.float32(2))
    product = ops.matmul(ops.fake_quantize(inputs, low, high, low, high, 256), weights, False, True)
    options = {"INFERENCE_NUM_THREADS": 1, "INFERENCE_PRECISION_HINT": "f32", "PERF_COUNT": True}
    request = openvino.compile_model(openvino.Model([product], [inputs]), "CPU", options).create_infer_request()
    for _ in range(30):
        request.infer([np.ones((size, size), np.float32)])
    return 2 * size**3 / max(node.real_time.total_seconds() for node in request.profiling_info) * machine.cores()


if __name__ == "__main__":
    main()
