"""Many documents through a ranker: a few at once on a CPU, and in large batches on a GPU."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any

from cnatar.system import concurrency, machine
from cnatar.system.processes import Pool
from cnatar.types.analysis import Analysis
from cnatar.types.document import Document, Failure, Result
from cnatar.types.ranking import Ranking

if TYPE_CHECKING:
    from cnatar.pipeline import Ranker

ROOM = 500_000  # Characters under way at once, unless one document is longer.
GPU_BATCH = 150_000  # Characters that a GPU encodes together.
_parsers = Pool(quiet=True)


def rank_all(
    ranker: "Ranker", documents: Iterable[Document | Failure], query: str | None
) -> Iterator[Ranking | Failure]:
    # A CPU encodes each document alone, so that its result cannot depend on its neighbours.
    batches = concurrency.batches(documents, size, GPU_BATCH if ranker.device == "cuda" else 0)
    work = partial(_rank_batch, ranker, query)
    return chain.from_iterable(
        concurrency.overlapped(work, batches, threads=3, size=lambda batch: sum(map(size, batch)), room=ROOM)
    )


def _rank_batch(ranker: "Ranker", query: str | None, batch: Sequence[Document | Failure]) -> list[Ranking | Failure]:
    """Worker processes parse a batch, and each language's documents share their passes."""
    if len(batch) == 1:
        return [attempt(partial(ranker.rank, query=query), batch[0])]
    parse = partial(_parsers.call, attempt, type(ranker)(ranker.settings, replace(ranker.runtime, device="cpu")).parse)
    with ThreadPoolExecutor(ranker.runtime.threads or machine.cores()) as threads:
        analyses = dict(enumerate(threads.map(parse, batch)))
    for language in {analysis.language for analysis in analyses.values() if isinstance(analysis, Analysis)}:
        group = {place: a for place, a in analyses.items() if isinstance(a, Analysis) and a.language == language}
        embedded = Failure.or_result("", partial(ranker.embed_together, list(group.values())))
        for count, place in enumerate(group):
            analyses[place] = (
                replace(embedded, id=batch[place].id) if isinstance(embedded, Failure) else embedded[count]
            )
    return [attempt(lambda analysis: ranker.finish(ranker.ask(analysis, query)), each) for each in analyses.values()]


def attempt(stage: Callable[[Any], Result], value: Document | Analysis | Failure) -> Result | Failure:
    """What goes wrong with one document becomes its failure, and a failure passes through."""
    return value if isinstance(value, Failure) else Failure.or_result(value.id, partial(stage, value))


def size(document: Document | Failure) -> int:
    return 1 + (len(document.text) if isinstance(document, Document) else 0)
