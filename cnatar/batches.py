"""Many documents through a ranker: a few at once on a CPU, and in a relay that keeps GPUs fed."""

import pickle
import queue
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar

from cnatar.errors import DocumentError
from cnatar.system import concurrency, gpus, machine
from cnatar.system.gpus import Gpu
from cnatar.system.processes import ChildDied, Pool
from cnatar.system.startup import tune
from cnatar.types.analysis import Analysis
from cnatar.types.document import Document, Failure, Result
from cnatar.types.ranking import Ranking

if TYPE_CHECKING:
    from cnatar.pipeline import Ranker

T = TypeVar("T")
Asked = tuple[Document | Failure, Sequence[str | None]]
"""A document and its questions. None stands for the ranking without one."""
Answers = list[Ranking] | Failure

ROOM = 500_000  # Characters under way in one process, unless one document is longer.
BLOCK = 30_000  # Characters that a worker of the relay takes at once.
ATTEMPTS = 3
WORKER_MEMORY = 768 << 20
_GPU_PROCESS_MEMORY = 3 << 30


def rank_all(
    ranker: "Ranker", documents: Iterable[Document | Failure], query: str | None
) -> Iterator[Ranking | Failure]:
    work = partial(attempt, partial(ranker.rank, query=query))
    if ranker.settings.encoders not in ("large", "small"):
        return map(work, documents)  # Threads would only take turns.
    if ranker.device == "cuda":
        blocks = concurrency.batches(documents, size, BLOCK)
        if len(first := list(islice(blocks, 3))) == 3:  # Fewer would not repay starting the workers.
            return _relayed(ranker, chain(first, blocks), query)
        documents = chain.from_iterable(first)
    # A CPU encodes each document alone, so that its result cannot depend on its neighbours.
    return concurrency.overlapped(work, documents, threads=3, size=size, room=ROOM)


def attempt(stage: Callable[[Any], Result], value: Document | Analysis | Failure) -> Result | Failure:
    """What goes wrong with one document becomes its failure, and a failure passes through."""
    return value if isinstance(value, Failure) else Failure.or_result(value.id, partial(stage, value))


def retried(
    work: Callable[[list[T]], list[Result]],
    items: list[T],
    failed: Callable[[T, DocumentError], Result],
    attempts: int = ATTEMPTS,
) -> list[Result]:
    """If a worker dies, its items are tried again one by one. One that kills it every time has failed."""
    try:
        return work(items)
    except ChildDied as error:
        if attempts == 1:
            return [
                failed(items[0], DocumentError("crashed", f"the worker {error} {ATTEMPTS} times; is memory short?"))
            ]
        return [result for item in items for result in retried(work, [item], failed, attempts - 1)]


def size(document: Document | Failure) -> int:
    return 1 + (len(document.text) if isinstance(document, Document) else 0)


def workers_beside(cards: int, cores: int, memory: int) -> int:
    """How many should parse and finish, once each GPU's process has a core and its memory."""
    return max(1, min(cores - cards, (memory - cards * _GPU_PROCESS_MEMORY) // WORKER_MEMORY))


def batch_for(gpu: Gpu) -> int:
    """The characters that a card encodes together: 4 kB for each, besides 4 GB for weights and activations."""
    return max(BLOCK, min(ROOM, (gpu.free_memory - (4 << 30)) // 4_000))


class Relay:
    """Workers parse a block of documents, a GPU encodes it with the others that are waiting, and workers finish it.

    Any number of threads may call `rank`. Between the legs a block is bytes, which this process need not open.
    """

    def __init__(self, ranker: "Ranker", workers: Pool, cards: Sequence[tuple[Gpu, Pool | None]]) -> None:
        """Each card comes with the process that drives it, or None for this one."""
        self._ranker, self._workers = ranker, workers
        self._on_cpu = type(ranker)(ranker.settings, replace(ranker.runtime, device="cpu", threads=1))
        self._waiting: deque[tuple[bytes, int, Future[bytes]]] = deque()
        self._idle: queue.SimpleQueue[tuple[Gpu, Pool | None]] = queue.SimpleQueue()
        for card in cards:
            self._idle.put(card)
        self._feeders = ThreadPoolExecutor(len(cards), "gpu")

    def rank(self, block: Sequence[Asked], then: Callable[[list[Answers]], Result]) -> Result:
        """`then` runs in the worker that finishes the block."""
        parsed, encoded = self._workers.call(_parse, self._on_cpu, block), Future[bytes]()
        self._waiting.append((parsed, sum(size(document) for document, _ in block), encoded))
        self._feeders.submit(self._feed)
        return self._workers.call(_finish, self._on_cpu, encoded.result(), then)

    def _feed(self) -> None:
        gpu, process = self._idle.get()
        taken: list[tuple[bytes, int, Future[bytes]]] = []
        try:
            with suppress(IndexError):
                while sum(characters for _, characters, _ in taken) < batch_for(gpu):
                    taken.append(self._waiting.popleft())
            if blocks := [block for block, _, _ in taken]:
                done = process.call(_encode, self._ranker, blocks, gpu) if process else _encode(self._ranker, blocks)
                for (_, _, future), block in zip(taken, done, strict=True):
                    future.set_result(block)
        except Exception as error:
            for _, _, future in taken:
                future.set_exception(error)
        finally:
            self._idle.put((gpu, process))


def _relayed(
    ranker: "Ranker", blocks: Iterable[list[Document | Failure]], query: str | None
) -> Iterator[Ranking | Failure]:
    count = ranker.runtime.threads or workers_beside(1, machine.cores(), machine.free_memory())
    relay = Relay(ranker, _lasting_workers(count), [(gpus.survey().usable[0], None)])

    def rank(block: list[Document | Failure]) -> list[Answers]:
        return relay.rank([(document, [query]) for document in block], list)

    work = partial(retried, rank, failed=lambda document, error: Failure.of(document.id, error))
    for answers in concurrency.overlapped(
        work, blocks, threads=3 * count, size=lambda block: sum(map(size, block)), room=count * ROOM
    ):
        yield from (each if isinstance(each, Failure) else each[0] for each in answers)


@cache
def _lasting_workers(count: int) -> Pool:
    return Pool(count, quiet=True)


def _parse(ranker: "Ranker", block: Sequence[Asked]) -> bytes:
    tune()
    return pickle.dumps([(attempt(ranker.parse, document), questions) for document, questions in block])


def _encode(ranker: "Ranker", blocks: list[bytes], gpu: Gpu | None = None) -> list[bytes]:
    """Each language's documents share their passes, and so share whatever goes wrong in them."""
    if gpu:
        gpus.keep_to(gpu)
    opened = [[list(pair) for pair in pickle.loads(block)] for block in blocks]
    pairs = [pair for pair in chain.from_iterable(opened) if isinstance(pair[0], Analysis)]
    for language in {analysis.language for analysis, _ in pairs}:
        group = [pair for pair in pairs if isinstance(pair[0], Analysis) and pair[0].language == language]
        embedded = Failure.or_result("", partial(ranker.embed_together, [analysis for analysis, _ in group]))
        for place, pair in enumerate(group):
            pair[0] = replace(embedded, id=pair[0].id) if isinstance(embedded, Failure) else embedded[place]
    return [pickle.dumps([attempt(partial(ask_each, ranker, qs), value) for value, qs in block]) for block in opened]


def ask_each(ranker: "Ranker", questions: Sequence[str | None], analysis: Analysis) -> list[Analysis]:
    return [ranker.ask(analysis, question) for question in questions]


def _finish(ranker: "Ranker", block: bytes, then: Callable[[list[Answers]], Result]) -> Result:
    def finish(asked: list[Analysis] | Failure) -> Answers:
        if isinstance(asked, Failure):
            return asked
        return Failure.or_result(asked[0].id, lambda: [ranker.finish(analysis) for analysis in asked])

    return then([finish(asked) for asked in pickle.loads(block)])
