"""Tasks through an engine, in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from cnatar.corpus.job import Task
from cnatar.corpus.outcome import Outcome

Engine = Callable[[Iterator[Task]], Iterator[Outcome]]
"""Gives one outcome for each task, in order. It may take the tasks on another thread."""
Tag = TypeVar("Tag")


def ranked(engine: Engine, items: Iterable[tuple[Tag, Task]]) -> Iterator[tuple[Tag, Outcome]]:
    """Each outcome with its task's tag."""
    tags: deque[Tag] = deque()

    def tasks() -> Iterator[Task]:
        for tag, task in items:
            tags.append(tag)
            yield task

    return ((tags.popleft(), outcome) for outcome in engine(tasks()))
