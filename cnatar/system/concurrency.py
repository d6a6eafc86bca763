"""Working on a few items of a stream at once, and giving the results in order."""

import os
import queue
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from cnatar.system.once import once
from cnatar.system.processes import Child

Item = TypeVar("Item")
Result = TypeVar("Result")


def batches(items: Iterable[Item], size: Callable[[Item], int], least: int) -> Iterator[list[Item]]:
    """Runs of items whose sizes reach `least`."""
    batch: list[Item] = []
    total = 0
    for item in items:
        batch.append(item)
        if (total := total + size(item)) >= least:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def overlapped(
    work: Callable[[Item], Result], items: Iterable[Item], *, threads: int, size: Callable[[Item], int], room: int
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


def in_processes(work: Callable[[Item], Result], items: list[Item], processes: int) -> list[Result]:
    """`map` in worker processes, which stay for the next call."""
    idle = _children(processes, os.getpid())

    def call(item: Item) -> Result:
        child = idle.get()
        try:
            return child.call(work, item)
        finally:
            idle.put(child)

    with ThreadPoolExecutor(processes) as threads:
        return list(threads.map(call, items))


@once
def _children(count: int, parent: int) -> queue.Queue[Child]:
    idle: queue.Queue[Child] = queue.LifoQueue()
    for _ in range(count):
        idle.put(Child(quiet=True))
    return idle
