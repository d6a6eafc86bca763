"""What the workers and the GPU relay cost: `python benchmarks/workers.py ARTICLES.jsonl [relay|fast]`.

`relay` needs no GPU. The card's process runs a stand-in encoder of no cost, whose vectors are as wide as BERT-Large's.
`fast` sets the whole command over 2,000 articles beside a warm loop in one process.
"""

import json
import sys
import tempfile
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from importlib import import_module
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from timing import CNATAR, command, seconds, table, texts

from cnatar import Document, Ranker, Settings
from cnatar.corpus.job import Job, Task
from cnatar.corpus.workers import hire
from cnatar.settings import Runtime
from cnatar.system import gpus, machine
from cnatar.system.conveyor import Conveyor


@cache
def unit_vectors(width, dtype):
    vectors = np.random.default_rng(0).standard_normal((4096, width))
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(dtype)


class StandIn(Ranker):
    """Looks a vector up by each word's lemma, and by each sentence's place."""

    def embed_together(self, analyses):
        return [self._embed(analysis) for analysis in analyses]

    def _embed(self, analysis):
        return analysis.adding(
            word_vectors=unit_vectors(1024, "float16").take(analysis.nodes.lemma, axis=0, mode="wrap"),
            sentence_vectors=unit_vectors(768, "float32").take(range(len(analysis.sentences)), axis=0, mode="wrap"),
        )


class StandInJob(Job):
    def ranker(self):
        return StandIn(self.settings, replace(self.runtime, device="cpu"))


def articles_a_second(job, workers, articles):
    """Warm: the first round starts the processes."""
    tasks = [Task(Document(str(place), text)) for place, text in enumerate(articles)]
    with ExitStack() as stack:
        crew = hire(job, workers, workers, stack)

        def run(some):
            with Conveyor(some, Task.size, 0) as conveyor:
                assert not any(outcome.failure for outcome in conveyor.results(lambda: crew))

        run(tasks[: 8 * workers])
        return len(tasks) / seconds(run, tasks)[0]


def relay(path):
    gpus.survey = lambda: gpus.Survey((gpus.Gpu(0, "0", 80 << 30),))
    settings, rows = Settings.of("standard", topics=False, explain=False), []
    for workers in sorted({min(2**power, machine.cores()) for power in range(8)}):
        articles = list(islice(cycle(texts(path, 100)), 100 * workers))
        jobs = [StandInJob(settings, Runtime(device=device)) for device in ("cuda", "cpu")]
        relayed, direct = (articles_a_second(job, workers, articles) for job in jobs)
        rows.append([workers, relayed, direct, f"{relayed / direct:.0%}"])
    table(["Workers", "Articles a second, through the relay", "Parsing and finishing alone", "Share"], rows)


def fast(path, count=2000):
    articles = list(islice(cycle(texts(path)), count))
    ranker = Ranker.load("fast", topics=False, explain=False)
    ranker.rank(articles[0])
    rows = [["A warm loop in Python", 1e3 / 300 * seconds(lambda: [ranker.rank(text) for text in articles[:300]])[0]]]
    with tempfile.TemporaryDirectory() as scratch:
        (file := Path(scratch, "rows.jsonl")).write_text("".join(json.dumps({"text": t}) + "\n" for t in articles))
        (folder := Path(scratch, "files")).mkdir()
        for place, text in enumerate(articles):
            (folder / f"{place}.txt").write_text(text, "utf-8")
        for name, options in {
            "Rows, `--jobs 1`": [file, "--jobs", 1],
            "Rows": [file],
            "Files": [folder],
            "Files, `--output-dir`": [folder, "--format", "text", "--output-dir", Path(scratch, "out")],
        }.items():
            rows.append([name, 1e3 / count * command([*CNATAR, "summarize", "--preset", "fast", "-q", *options])[0]])
    table(["", "Milliseconds an article"], rows)


if __name__ == "__main__":
    module = import_module("workers")  # Under its own name, by which the other processes find the stand-in.

    for part in sys.argv[2:] or ["relay", "fast"]:
        getattr(module, part)(sys.argv[1])
