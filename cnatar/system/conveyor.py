"""A stream that is read on one thread and worked on in batches on others. The results keep its order.

A batch is whatever is waiting when a lane comes free, so a slow input is never held back to fill one.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from contextvars import copy_context
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

T = TypeVar("T")
Result = TypeVar("Result")

_FEWEST = 4  # Items read ahead, however large they are.
_MOST_LANES = 1024


@dataclass(frozen=True)
class Crew(Generic[T, Result]):
    """Who does the work. `batch` and `room` are in the units of the conveyor's `size`."""

    work: Callable[[list[T]], Sequence[Result]]
    lanes: int
    """Batches under way at once."""
    batch: int
    room: int
    """What may be under way at once, unless one batch is larger."""


class Conveyor(AbstractContextManager["Conveyor[T]"], Generic[T]):
    def __init__(self, items: Iterable[T], size: Callable[[T], int], backlog: int) -> None:
        """Start reading. That pauses while items of the size `backlog` are waiting."""
        self._backlog, self._waiting_size = backlog, 0
        self._waiting: deque[tuple[T, int]] = deque()
        self._changed = threading.Condition()
        self._ended = self._stopped = False
        self._error: BaseException | None = None
        self._threads = ThreadPoolExecutor(_MOST_LANES, "lane")
        threading.Thread(target=self._read, args=[items, size], name="reader", daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self._stopped = True
        self._wake()
        self._threads.shutdown(wait=False)

    def backs_up(self, patience: float = 0) -> bool:
        """Whether the backlog is full, or fills within so many seconds."""
        with self._changed:
            self._changed.wait_for(lambda: self._is_full() or self._ended, patience)
            return self._is_full()

    def results(self, crew: Callable[[], Crew[T, Result]]) -> Iterator[Result]:
        """`crew` is asked anew for each batch."""
        pending: deque[tuple[Future[Sequence[Result]], int]] = deque()
        while True:
            current = crew()
            with self._changed:
                self._dispatch(current, pending)
                if not pending and self._ended:
                    break
                if not pending or not pending[0][0].done():
                    self._changed.wait(1)  # On Windows, Ctrl-C cannot end a wait that has no limit.
                    continue
            yield from pending.popleft()[0].result()
        if self._error:
            raise self._error

    def _dispatch(self, crew: Crew[T, Result], pending: deque[tuple[Future[Sequence[Result]], int]]) -> None:
        self._backlog = max(self._backlog, crew.lanes * crew.batch)
        busy = [size for future, size in pending if not future.done()]
        # Finished batches wait behind a long one, so that it does not leave the other lanes idle.
        while self._waiting and len(busy) < crew.lanes and len(pending) < 4 * crew.lanes:
            if busy and sum(busy) + self._waiting[0][1] > crew.room:
                break
            batch, size = self._take(min(crew.batch, self._waiting_size // crew.lanes))
            future = self._threads.submit(copy_context().run, crew.work, batch)
            future.add_done_callback(self._wake)
            pending.append((future, size))
            busy.append(size)

    def _take(self, most: int) -> tuple[list[T], int]:
        batch: list[T] = []
        total = 0
        while self._waiting and (not batch or total + self._waiting[0][1] <= most):
            item, size = self._waiting.popleft()
            batch.append(item)
            total += size
        self._waiting_size -= total
        self._changed.notify_all()
        return batch, total

    def _read(self, items: Iterable[T], size: Callable[[T], int]) -> None:
        try:
            for item in items:
                with self._changed:
                    self._waiting.append((item, size(item)))
                    self._waiting_size += self._waiting[-1][1]
                    if len(self._waiting) == 1 or self._is_full():
                        self._changed.notify_all()
                    self._changed.wait_for(lambda: self._stopped or not self._is_full())
                if self._stopped:
                    break
        except BaseException as error:
            self._error = error  # Raised after the results of all that came before it.
        self._ended = True
        self._wake()

    def _is_full(self) -> bool:
        return self._waiting_size >= self._backlog and len(self._waiting) >= _FEWEST

    def _wake(self, *_: Any) -> None:
        with self._changed:
            self._changed.notify_all()
