"""What a run says on standard error: a line for each failure, a progress bar, and a closing count."""

import logging
import sys
import threading
from collections import Counter
from contextlib import AbstractContextManager, ExitStack

import click

from cnatar.cli.bar import Bar
from cnatar.corpus.discovery import Inputs
from cnatar.corpus.outcome import Outcome
from cnatar.system import progress
from cnatar.types.document import Failure
from cnatar.writers.escapes import visible

_log = logging.getLogger("cnatar")


class Console(AbstractContextManager["Console"]):
    """Both the reading thread and the main one tell it what happens."""

    def __init__(self, inputs: Inputs | None = None, *, quiet: bool = False, verbose: bool = False) -> None:
        self._inputs, self._quiet, self._verbose = inputs, quiet, verbose
        self._counts: Counter[str] = Counter()
        self._said: set[str] = set()
        self._lock = threading.RLock()
        self._bar = Bar()
        self._restore = ExitStack()

    def __enter__(self) -> "Console":
        self._restore.callback(_log.setLevel, _log.level)
        _log.setLevel(logging.ERROR if self._quiet else _log.level)
        if not self._quiet and sys.stderr.isatty():
            self._restore.callback(self._bar.close)
            self._restore.enter_context(progress.reported_to(self._bar.step))
            if self._inputs and self._inputs.several:
                self._bar.follow(self._inputs)
        return self

    def __exit__(self, *_: object) -> None:
        self._restore.close()

    def outcome(self, path: str, outcome: Outcome, *, told: bool = False) -> None:
        if outcome.failure:
            return self.failure(path, outcome.failure, told=told)
        self._count("ranked")
        if self._verbose:
            self._say(f"{outcome.id}: {outcome.sentence_count:,} sentences, language {outcome.language}")
        for note in () if self._quiet else outcome.notes:
            self._say("standard input" + note[1:] if note.startswith("-: ") else note)

    def remark(self, message: str | None) -> None:
        """Something about the whole run, which is said once."""
        if message and message not in self._said and not self._quiet:
            self._said.add(message)
            self._say(message)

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
        self._bar.next_file()

    def aside(self) -> AbstractContextManager[None]:
        return self._bar.aside()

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

    @property
    def all_failed(self) -> bool:
        return 0 < self._counts["failed"] == self._counts.total()

    def _count(self, kind: str, count: int = 1) -> None:
        with self._lock:
            self._counts[kind] += count
            self._bar.count(self._counts.total())

    def _say(self, message: str) -> None:
        with self.aside():
            click.echo(f"cnatar: {visible(message)}", err=True)
