"""Documents through an engine, in order, while the next ones are being read."""

import queue
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from typing import Any, TypeVar

from cnatar.types.document import Document, Failure
from cnatar.types.ranking import Ranking

Engine = Callable[[Iterator[Document | Failure]], Iterator[Ranking | Failure]]
"""Gives one result for each item, in order. A failure passes through as the same object."""
Tag = TypeVar("Tag")
T = TypeVar("T")

NOTHING = Failure("", "empty", "")
"""Holds a place in the stream where there is nothing to rank."""
_PATIENCE = 0.1
_END = object()


def ranked(engine: Engine, items: Iterable[tuple[Tag, Document | Failure]]) -> Iterator[tuple[Tag, Ranking | Failure]]:
    """Each result with its document's tag."""
    tags: deque[list[Tag]] = deque()

    def feed(ahead: Iterator[tuple[Tag, Document | Failure] | None]) -> Iterator[Document | Failure]:
        for item in ahead:
            # While the input stalls, placeholders push out the results that the engine has ready.
            tags.append([item[0]] if item else [])
            yield item[1] if item else NOTHING

    with closing(_read_ahead(items)) as ahead:
        for result in engine(feed(ahead)):
            for tag in tags.popleft():
                yield tag, worded(result)


def worded(result: Ranking | Failure) -> Ranking | Failure:
    """The library ranks a document without words; the command line reports it."""
    if isinstance(result, Ranking) and not result.sentence_count:
        return Failure(result.id, "empty", "the document has no text")
    return result


def _read_ahead(items: Iterable[T]) -> Generator[T | None, None, None]:
    """The items, taken on another thread, and None whenever the next is slow to come."""
    ready: queue.Queue[Any] = queue.Queue(2)
    stopped = threading.Event()

    def read() -> None:
        try:
            for item in items:
                ready.put(item)
                if stopped.is_set():
                    return
            ready.put(_END)
        except BaseException as error:
            ready.put(error)

    threading.Thread(target=read, name="reader", daemon=True).start()
    try:
        while True:
            try:
                item = ready.get(timeout=_PATIENCE)
            except queue.Empty:
                item = None
            if item is _END:
                return
            if isinstance(item, BaseException):
                raise item
            yield item
    finally:
        stopped.set()
        with suppress(queue.Empty):
            ready.get_nowait()
