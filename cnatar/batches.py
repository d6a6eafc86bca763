"""Many documents through a ranker: a few at once on a CPU, and in large batches on a GPU."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from cnatar.system import concurrency, machine
from cnatar.types.analysis import Analysis
from cnatar.types.document import Document, Failure
from cnatar.types.ranking import Ranking

if TYPE_CHECKING:
    from cnatar.pipeline import Ranker

ROOM = 500_000  # Characters under way at once, unless one document is longer.
GPU_BATCH = 150_000  # Characters that a GPU encodes together.


def rank_all(
    ranker: "Ranker", documents: Iterable[Document | Failure], query: str | None
) -> Iterator[Ranking | Failure]:
    # A CPU encodes each document alone, so that its result cannot depend on its neighbours.
    batches = concurrency.batches(documents, _size, GPU_BATCH if ranker.device == "cuda" else 0)
    work = partial(_rank_batch, ranker, query)
    return chain.from_iterable(
        concurrency.overlapped(work, batches, threads=3, size=lambda batch: sum(map(_size, batch)), room=ROOM)
    )


def _rank_batch(ranker: "Ranker", query: str | None, batch: Sequence[Document | Failure]) -> list[Ranking | Failure]:
    if len(batch) > 1 and not isinstance(
        results := Failure.or_result("", lambda: _rank_together(ranker, query, batch)), Failure
    ):
        return results
    # Alone, or one by one to find the document at fault.
    return [
        d if isinstance(d, Failure) else Failure.or_result(d.id, partial(ranker.rank, d, query=query)) for d in batch
    ]


def _rank_together(ranker: "Ranker", query: str | None, batch: Sequence[Document | Failure]) -> list[Ranking | Failure]:
    """Keep a GPU fed: worker processes parse, and each language's documents share their passes."""
    results: dict[int, Ranking | Failure] = {p: d for p, d in enumerate(batch) if isinstance(d, Failure)}
    readable = {place: document for place, document in enumerate(batch) if isinstance(document, Document)}
    parse = type(ranker)(ranker.settings, replace(ranker.runtime, device="cpu")).parse
    parsed = concurrency.in_processes(parse, list(readable.values()), ranker.runtime.threads or machine.cores())
    by_language: dict[str, dict[int, Analysis]] = defaultdict(dict)
    for place, analysis in zip(readable, parsed, strict=True):
        by_language[analysis.language][place] = analysis
    for group in by_language.values():
        embedded = ranker.embed_together(list(group.values()))
        results.update(zip(group, (ranker.finish(ranker.ask(analysis, query)) for analysis in embedded), strict=True))
    return [results[place] for place in range(len(batch))]


def _size(document: Document | Failure) -> int:
    return 1 + (len(document.text) if isinstance(document, Document) else 0)
