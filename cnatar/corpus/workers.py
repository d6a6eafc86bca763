"""Ranking on this machine: in this process, or in several that are replaced when they die."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial

from cnatar import batches
from cnatar.corpus.job import Job, Task
from cnatar.corpus.outcome import Outcome
from cnatar.system import gpus, machine
from cnatar.system.conveyor import Conveyor, Crew
from cnatar.system.processes import Pool
from cnatar.system.startup import tune
from cnatar.types.document import MAX_CHARACTERS, Document

_PATIENCE = 0.1
"""Seconds to see whether the input is large, before this process loads models that only workers would need."""


@dataclass(frozen=True)
class Needs:
    """A worker's."""

    cores: int
    """What it can keep busy, given that it parses on one thread."""
    memory: int
    backlog: int
    """The characters that must be waiting for workers to repay their start."""
    batch: int
    """The characters that make a trip to it cheap beside the work."""

    @staticmethod
    def of(job: Job) -> "Needs":
        if not job.has_encoder:
            return Needs(1, 384 << 20, 600_000, 60_000)
        if job.settings.encoders == "large":
            return Needs(4, 2 << 30, 150_000, 2_000)
        return Needs(1, batches.WORKER_MEMORY, 150_000, 8_000)


def count_for(job: Job, cores: int, memory: float) -> int:
    needs = Needs.of(job)
    return max(1, min(cores // (job.runtime.threads or needs.cores), int(memory // needs.memory)))


def rank(job: Job, jobs: int | None, tasks: Iterator[Task]) -> Iterator[Outcome]:
    """An engine. With no number of `jobs` given, it calls in as many workers as suit once enough work is waiting."""
    with Conveyor(tasks, Task.size, Needs.of(job).backlog) as conveyor, ExitStack() as stack:
        job = placed(job)
        # Three documents at once let the encoders run while the next is parsed.
        alone = Crew(job.do, 3 if job.has_encoder else 1, 0 if job.has_encoder else 10_000, batches.ROOM)

        def team(count: int) -> Crew[Task, Outcome]:
            return alone if count == 1 and job.runtime.device == "cpu" else hire(job, count, machine.cores(), stack)

        chosen = team(jobs) if jobs else None
        if chosen is alone or not (chosen or conveyor.backs_up(_PATIENCE)):
            job.ranker()  # Imported while the first file is read; and a wrong language or device stops us now.

        def crew() -> Crew[Task, Outcome]:
            nonlocal chosen
            if not chosen and conveyor.backs_up():
                chosen = team(_suitable(job))
            return chosen or alone

        yield from conveyor.results(crew)


def placed(job: Job) -> Job:
    """The job with its device settled, so that no worker looks for a GPU again."""
    on_gpu = (job.has_encoder or job.runtime.device == "cuda") and machine.device(job.runtime) == "cuda"
    return replace(job, runtime=replace(job.runtime, device="cuda" if on_gpu and job.has_encoder else "cpu"))


def hire(job: Job, count: int, cores: int, stack: ExitStack) -> Crew[Task, Outcome]:
    """Workers that stop with `stack`. Beside GPUs, which get a process each, they only parse and finish."""

    def pool(size: int) -> Pool:
        quiet = not logging.getLogger("cnatar").isEnabledFor(logging.WARNING)
        return stack.enter_context(closing(Pool(size, quiet=quiet)))

    room = count * MAX_CHARACTERS // 5
    if job.runtime.device == "cpu":
        work = partial(pool(count).call, _do, job.on(cores // count))
        return Crew(partial(_reliably, job, work), 2 * count, Needs.of(job).batch, room)
    cards = gpus.survey().usable
    relay = batches.Relay(job.ranker(), pool(count), [(gpu, pool(1)) for gpu in cards])

    def relayed(tasks: list[Task]) -> list[Outcome]:
        return relay.rank([job.asked(task) for task in tasks], partial(job.outcomes, tasks))

    return Crew(partial(_reliably, job, relayed), 3 * count, batches.BLOCK, room)


def _suitable(job: Job) -> int:
    if job.runtime.device == "cuda":
        cores = job.runtime.threads or machine.cores()
        return batches.workers_beside(len(gpus.survey().usable), cores, machine.free_memory())
    return 1 if job.runtime.threads else count_for(job, machine.cores(), machine.free_memory())


def _reliably(job: Job, work: Callable[[list[Task]], list[Outcome]], tasks: list[Task]) -> list[Outcome]:
    if not any(isinstance(task.document, Document) for task in tasks):
        return job.do(tasks)  # No worker need start for rows that are done or broken.
    return batches.retried(work, tasks, job.failed)


def _do(job: Job, tasks: Sequence[Task]) -> list[Outcome]:
    tune()
    return job.do(tasks)
