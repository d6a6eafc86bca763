"""Loading each model once, however many threads ask for it."""

import functools
import threading
from collections.abc import Callable, Hashable
from typing import TypeVar

Model = TypeVar("Model")


def once(load: Callable[..., Model]) -> Callable[..., Model]:
    """`functools.cache`, except that a second thread waits for the first instead of loading its own copy."""
    cached = functools.cache(load)
    locks: dict[Hashable, threading.Lock] = {}

    @functools.wraps(load)
    def load_once(*arguments: Hashable) -> Model:
        with locks.setdefault(arguments, threading.Lock()):
            return cached(*arguments)

    return load_once
