"""The progress bars on a terminal: one for a run's files, and one within a document that takes long."""

import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any

from cnatar.corpus.discovery import Inputs

PATIENCE = 1.5
"""Seconds without a result before a document's own progress shows."""
_DOING = {"read": "reading", "parse": "parsing", "embed": "encoding"}


class Bar:
    """Shows nothing until `follow` or `step` is called. Any thread may call."""

    def __init__(self) -> None:
        self._lock, self._since, self._closed = threading.RLock(), time.monotonic(), False
        self._files: int | None = None
        self._document: int | None = None

    def follow(self, inputs: Inputs) -> None:
        files = self._files = self._display.add_task("0 documents", total=None)

        def count_files() -> None:
            """A second walk, so that the first results do not wait for the total."""
            if (total := sum(1 for _ in replace(inputs, passed_over=Counter(), is_output=lambda path: False))) > 1:
                self._display.update(files, total=total)

        if not inputs.files_from:
            threading.Thread(target=count_files, daemon=True).start()
        self._display.start()

    def next_file(self) -> None:
        if self._files is not None:
            self._display.advance(self._files)

    def count(self, documents: int) -> None:
        with self._lock:
            self._since = time.monotonic()
            if self._files is not None:
                self._display.update(self._files, description=f"{documents:,} document{'s' * (documents != 1)}")
            if self._document is not None:
                self._display.remove_task(self._document)
                self._document = None
                if self._files is None:
                    self._display.stop()

    def step(self, stage: str, done: int, total: int) -> None:
        """A `progress.Listener`."""
        with self._lock:
            if self._closed or time.monotonic() - self._since < PATIENCE:
                return
            if self._document is None:
                self._document = self._display.add_task("")
                self._display.start()
            doing, steps = _DOING.get(stage, stage), total if done < total else None
            if self._display.tasks[-1].description != doing or steps is None:
                # Each stage has its own pace. After the last that reports, the bar only pulses.
                self._display.remove_task(self._document)
                self._document = self._display.add_task(doing if steps else "ranking", total=steps, completed=done)
            self._display.update(self._document, completed=done, total=steps)

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Take the bars off the terminal while something else is written there."""
        with self._lock:
            if self._is_shown:
                self._display.stop()
            yield
            if self._is_shown:
                self._display.start()

    def close(self) -> None:
        with self._lock:
            if self._is_shown:
                self._display.stop()
            self._closed = True

    @property
    def _is_shown(self) -> bool:
        return not self._closed and (self._files, self._document) != (None, None)

    @cached_property
    def _display(self) -> Any:
        from rich import console, progress

        screen = console.Console(stderr=True)
        columns = (progress.BarColumn(), "{task.description}", progress.TimeRemainingColumn())
        return progress.Progress(
            *columns, console=screen, transient=True, redirect_stdout=False, disable=not screen.is_interactive
        )
