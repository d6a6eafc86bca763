"""Working on a few items of a stream at once, and giving the results in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
Result = TypeVar("Result")


def batches(items: Iterable[T], size: Callable[[T], int], least: int) -> Iterator[list[T]]:
    """Runs of items whose sizes reach `least`."""
    batch: list[T] = []
    total = 0
    for item in items:
        batch.append(item)
        if (total := total + size(item)) >= least:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def overlapped(
    work: Callable[[T], Result], items: Iterable[T], *, threads: int, size: Callable[[T], int], room: int
) -> Iterator[Result]:
    """`map`, with up to `threads` items under way as long as their sizes fit in `room`."""
    pending: deque[tuple[Future[Result], int]] = deque()
    pool = ThreadPoolExecutor(threads, "document")
    try:
        for item in items:
            while pending and size(item) + sum(taken for _, taken in pending) > room:
                yield pending.popleft()[0].result()
            pending.append((pool.submit(work, item), size(item)))
            while pending and (len(pending) >= threads or pending[0][0].done()):
                yield pending.popleft()[0].result()
        while pending:
            yield pending.popleft()[0].result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
