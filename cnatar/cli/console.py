"""What a run says on standard error: a line for each failure, a progress bar, and a closing count."""

import logging
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from typing import Any

import click

from cnatar.corpus.discovery import Inputs
from cnatar.types.document import Failure
from cnatar.types.ranking import Ranking
from cnatar.writers.escapes import visible

_log = logging.getLogger("cnatar")


class Console(AbstractContextManager["Console"]):
    """Both the reading thread and the main one tell it what happens."""

    def __init__(self, inputs: Inputs | None = None, *, quiet: bool = False, verbose: bool = False) -> None:
        self._inputs, self._quiet, self._verbose = inputs, quiet, verbose
        self._counts: Counter[str] = Counter()
        self._lock = threading.RLock()
        self._bar: Any = None

    def __enter__(self) -> "Console":
        self._level = _log.level
        _log.setLevel(logging.ERROR if self._quiet else self._level)
        if self._inputs and self._inputs.several and not self._quiet and sys.stderr.isatty():
            self._bar = _progress_bar(self._inputs)
        return self

    def __exit__(self, *_: object) -> None:
        _log.setLevel(self._level)
        if self._bar:
            self._bar.stop()

    def result(self, path: str, result: Ranking | Failure) -> None:
        if isinstance(result, Failure):
            return self.failure(path, result)
        self._count("ranked")
        if self._verbose:
            self._say(f"{result.id}: {result.sentence_count:,} sentences, language {result.language}")
        for document in () if self._quiet else result.documents:
            for note in document.notes:
                self._say(f"{document.id}: {note}")

    def failure(self, path: str, failure: Failure, *, told: bool = False) -> None:
        self._count("failed")
        if not told:
            where = failure.id if failure.id.startswith(path) else f"{path}: {failure.id}"
            self._say(f"{'standard input' if where == '-' else where}: {failure.error}")

    def passed_on(self) -> None:
        self._count("passed on")

    def already_done(self, count: int) -> None:
        self._count("already done", count)

    def next_file(self) -> None:
        if self._bar:
            self._bar.advance(self._bar.task_ids[0])

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Take the bar off the terminal while something else is written there."""
        with self._lock:
            if self._bar:
                self._bar.stop()
            yield
            if self._bar:
                self._bar.start()

    def close(self, *, with_counts: bool = False) -> int:
        """Say the closing line, and return the exit status."""
        kinds = ("ranked", "already done", "failed") if with_counts else ()
        counted = ", ".join(f"{self._counts[kind]:,} {kind}" for kind in kinds if self._counts[kind])
        parts = [counted if self._counts else "there are no documents to rank"]
        if self._inputs and (others := self._inputs.passed_over):
            commonest = ", ".join(suffix for suffix, _ in others.most_common(5))
            files = "1 file of another kind" if others.total() == 1 else f"{others.total():,} files of other kinds"
            parts.append(f"passed over {files} ({commonest})")
        if any(parts) and not (self._quiet and self._counts):
            self._say("; ".join(filter(None, parts)))
        return self.status

    @property
    def status(self) -> int:
        return int(bool(self._counts["failed"]) or not self._counts)

    def _count(self, kind: str, count: int = 1) -> None:
        with self._lock:
            self._counts[kind] += count
            if self._bar:
                self._bar.update(self._bar.task_ids[0], documents=self._counts.total())

    def _say(self, message: str) -> None:
        with self.aside():
            click.echo(f"cnatar: {visible(message)}", err=True)


def _progress_bar(inputs: Inputs) -> Any:
    from rich import console, progress

    columns = (progress.BarColumn(), "{task.fields[documents]:,} documents", progress.TimeRemainingColumn())
    if not (screen := console.Console(stderr=True)).is_interactive:
        return None
    bar = progress.Progress(*columns, console=screen, transient=True, redirect_stdout=False)
    task = bar.add_task("", total=None, documents=0)

    def count_files() -> None:
        """A second walk, so that the first results do not wait for the total."""
        if (total := sum(1 for _ in replace(inputs, passed_over=Counter(), is_output=lambda path: False))) > 1:
            bar.update(task, total=total)

    if not inputs.files_from:
        threading.Thread(target=count_files, daemon=True).start()
    bar.start()
    return bar
