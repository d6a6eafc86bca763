"""Calling a library without its warnings reaching the user."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

_lock = threading.RLock()  # Warning filters belong to the process, so two threads must not swap them at once.


@contextmanager
def quietly() -> Iterator[None]:
    with _lock, warnings.catch_warnings(action="ignore"):
        yield
