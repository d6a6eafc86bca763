"""Ranking on this machine: in this process, or in several that are replaced when they die."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from cnatar.batches import size
from cnatar.settings import Runtime, Settings
from cnatar.system import concurrency, machine
from cnatar.system.processes import ChildDied, Pool
from cnatar.system.startup import tune
from cnatar.types.document import MAX_CHARACTERS, Document, Failure
from cnatar.types.ranking import Ranking

if TYPE_CHECKING:
    from cnatar.pipeline import Ranker

ATTEMPTS = 3
ALONE = 50
"""Documents that this process ranks before workers are taken to be worth their start."""
_LARGE, _SMALL = (4, 2 << 30), (1, 768 << 20)
"""What a worker can keep busy, given that it parses on one thread, and the memory to allow it."""


@dataclass(frozen=True)
class Job:
    """All that a process needs in order to rank."""

    settings: Settings
    runtime: Runtime
    query: str | None = None

    def ranker(self) -> "Ranker":
        from cnatar.pipeline import Ranker

        return Ranker(self.settings, self.runtime)

    def rank(self, documents: Iterator[Document | Failure]) -> Iterator[Ranking | Failure]:
        return self.ranker().rank_many(documents, query=self.query, errors="record")

    def on(self, threads: int) -> "Job":
        """The same job on this many threads, unless the user chose."""
        return replace(self, runtime=replace(self.runtime, threads=self.runtime.threads or max(1, threads)))

    def workers_for(self, cores: int, memory: float) -> int:
        cores_each, bytes_each = _LARGE if self.settings.encoders == "large" else _SMALL
        return max(1, min(cores // (self.runtime.threads or cores_each), int(memory // bytes_each)))


class Workers(Pool):
    """Processes that rank. If one dies, another takes its documents; one that kills it every time is a failure."""

    def __init__(self, job: Job, count: int = 1) -> None:
        super().__init__(count, quiet=not logging.getLogger("cnatar").isEnabledFor(logging.WARNING))
        self._job = job

    def rank(self, documents: Sequence[Document], attempts: int = ATTEMPTS) -> list[Ranking | Failure]:
        try:
            return self.call(_rank, self._job, documents)
        except ChildDied as error:
            if attempts == 1:
                return [Failure(documents[0].id, "crashed", f"the worker {error} {ATTEMPTS} times; is memory short?")]
            return [result for document in documents for result in self.rank([document], attempts - 1)]


def rank(job: Job, workers: int | None, documents: Iterator[Document | Failure]) -> Iterator[Ranking | Failure]:
    """An engine. With no number of workers given, it starts alone and calls in as many as suit if the run goes on."""
    if workers is None and not job.runtime.threads and machine.device(job.runtime) == "cpu":
        workers = job.workers_for(machine.cores(), machine.free_memory())
        if workers > 1:
            yield from job.rank(_first(documents))
    yield from _in_workers(job, workers, documents) if workers and workers > 1 else job.rank(documents)


def _first(documents: Iterator[Document | Failure]) -> Iterator[Document | Failure]:
    count = 0
    for document in documents:
        yield document
        if (count := count + isinstance(document, Document)) == ALONE:
            return


def _in_workers(job: Job, count: int, documents: Iterator[Document | Failure]) -> Iterator[Ranking | Failure]:
    def work(document: Document | Failure) -> Ranking | Failure:
        return document if isinstance(document, Failure) else workers.rank([document])[0]

    with closing(Workers(job.on(machine.cores() // count), count)) as workers:
        # More documents than workers are under way, so that a long one does not leave the others idle.
        room = count * MAX_CHARACTERS // 5
        yield from concurrency.overlapped(work, documents, threads=4 * count, size=size, room=room)


def _rank(job: Job, documents: Sequence[Document]) -> list[Ranking | Failure]:
    tune(without_torch=not job.settings.spacy_model)  # A named pipeline may be built on torch.
    return list(job.rank(iter(documents)))
