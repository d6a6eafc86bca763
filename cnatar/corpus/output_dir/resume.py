"""A run into an output folder: one output for each input, and only the work that is missing."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from itertools import chain, groupby, pairwise
from typing import Protocol

from cnatar.corpus import stream
from cnatar.corpus.discovery import Found, Inputs, name_of
from cnatar.corpus.job import Job, Task
from cnatar.corpus.outcome import Outcome
from cnatar.corpus.output_dir import index, journal, names
from cnatar.corpus.output_dir.folder import Folder, Stamp, content
from cnatar.errors import DocumentError, UsageError
from cnatar.types.document import Document, Failure
from cnatar.writers import SUFFIXES, Writer


class Listener(Protocol):
    def outcome(self, path: str, outcome: Outcome) -> None: ...
    def failure(self, path: str, failure: Failure) -> None: ...
    def remark(self, message: str | None) -> None: ...
    def already_done(self, count: int) -> None: ...
    def next_file(self) -> None: ...


@dataclass(frozen=True, eq=False)
class _Output:
    path: str
    name: str
    made_from: str | None
    """None for an input that cannot be compared with the last time, such as a pipe."""


@dataclass(frozen=True)
class _Place:
    """Where a document's result goes."""

    output: _Output
    last: bool
    key: str | None = None
    """In the journal, if its file has several rows."""
    earlier: journal.Entry | None = None
    """What an earlier run made of it."""


@dataclass
class Run:
    inputs: Inputs
    folder: Folder
    job: Job
    listener: Listener
    force: bool = False

    def __post_init__(self) -> None:
        self._ranker, self._style = self.job.ranker(), self.job.style
        self._models = cache(self._fingerprint)
        tokenizer = self._style.length.tokenizer
        counting = tokenizer and [content(tokenizer), content(os.path.join(tokenizer, "tokenizer.json"))]
        decisive = (self._ranker.fingerprint(), self.job.questions, self._style, counting, self.inputs.options)
        self._recipe = names.digest(repr(decisive))
        # --force replaces a file that is not ours only if that cannot be an input.
        paths = [path for path in self.inputs.paths if path != "-"]
        self._may_replace = self.force and not self.inputs.files_from and not any(map(self.folder.holds, paths))
        self._busy: list[Found] = []

    def finish(self, engine: stream.Engine) -> None:
        """Outputs that another process is writing are put off, then checked, so that all exist on return."""
        if self._style.format == "html" and (problem := self._in_the_way(names.INDEX)):
            raise UsageError(problem)
        waiting: Iterable[Found] = self.inputs
        while True:
            outcomes = stream.ranked(engine, (item for found in waiting for item in self._plan(found)))
            for output, group in groupby(outcomes, lambda item: item[0].output):
                self._write(output, group)
            if not self._busy:
                break
            waiting, self._busy = self._busy, []
            time.sleep(0.5)
        if self._style.format == "html":
            index.write(self.folder)

    def _plan(self, found: Found) -> Iterator[tuple[_Place, Task]]:
        """An input's documents, unless its output is current or must be left alone. Runs on the reading thread."""
        path = name_of(found)
        name = names.output_name(path, SUFFIXES[self._style.format])
        if not self.folder.lock(name):
            self._busy.append(found)
            return
        hashed = content(path)
        output = _Output(path, name, hashed and names.digest(f"{self._recipe} {hashed} {path}"))
        if stamp := self._current(output):
            self.listener.already_done(stamp["documents"])
        elif problem := self._in_the_way(name):
            self.listener.failure(path, Failure(path, "unreadable", problem))
        elif isinstance(first := next(documents := self.inputs.read(found)), Failure) and self._is_lost(output):
            self.listener.failure(path, first)
        else:
            yield from self._places(output, chain([first], documents))
            return
        self._release(name)

    def _current(self, output: _Output) -> Stamp | None:
        if self.force or not output.made_from or not (stamp := self.folder.current(output.name, output.made_from)):
            return None
        return stamp if all(self._models(code) == models for code, models in stamp["models"].items()) else None

    def _places(self, output: _Output, documents: Iterator[Document | Failure]) -> Iterator[tuple[_Place, Task]]:
        home = "../" * output.name.count("/") + names.INDEX
        with ExitStack() as stack:
            finished = None
            for document, following in pairwise(chain(documents, [None])):
                if isinstance(document, Document):
                    self.listener.remark(self.job.questions.unused(document, merged=False))
                if following and self._style.format == "html":
                    problem = "a page shows one document, and this file has several; give --merge or another --format"
                    yield _Place(output, last=True), Task(Failure(output.path, "unsupported-format", problem))
                    return
                if following and not finished:
                    recipe = None if self.force else self._recipe
                    finished = stack.enter_context(journal.finished(self.folder.journal(output.name), recipe))
                if finished and isinstance(document, Document):
                    entry = finished.entry(key := journal.key(document))
                    entry = entry if entry and entry.models == self._models(entry.language) else None
                    yield _Place(output, not following, key, entry), Task(None if entry else document)
                else:
                    yield _Place(output, not following), Task(document, home)

    def _write(self, output: _Output, outcomes: Iterable[tuple[_Place, Outcome]]) -> None:
        stamp: Stamp = {"made_from": output.made_from, "absent": not self._style.has_records, "models": {}}
        with self.folder.writing(output.name, stamp) as file:
            writer = Writer(self._style.format, file.write, with_query=self._style.with_query)
            for count, (place, outcome) in enumerate(outcomes, 1):
                stamp["documents"] = count
                writer.add(place.earlier.piece if place.earlier else outcome.piece)
                self._record(place, outcome)
                if outcome.failure:
                    stamp["made_from"] = None  # So that the next run tries it again, and says so again.
                else:
                    language = (place.earlier or outcome).language
                    stamp["absent"], stamp["models"][language] = False, self._models(language)
                if self._style.format == "html":
                    stamp |= index.stamped(output.path, output.name, outcome)
                if place.last:  # Not waiting for the next input's first result.
                    break
            writer.finish()
        self._release(output.name)

    def _record(self, place: _Place, outcome: Outcome) -> None:
        if place.earlier:
            return self.listener.already_done(1)
        if place.key and not outcome.failure and isinstance(outcome.piece, str):
            entry = journal.Entry(outcome.language, self._models(outcome.language), outcome.piece)
            journal.append(self.folder.journal(place.output.name), self._recipe, place.key, entry)
        self.listener.outcome(place.output.path, outcome)

    def _fingerprint(self, language: str) -> str:
        """The recipe knows only English's models, or those of --language."""
        try:
            return self._ranker.fingerprint("select", language)
        except DocumentError:
            return "none"

    def _release(self, name: str) -> None:
        self.folder.unlock(name)
        self.listener.next_file()

    def _in_the_way(self, name: str) -> str | None:
        if self._may_replace or not self.folder.is_foreign(name):
            return None
        return f"{self.folder.path / name} exists and is not cnatar's; move it, or choose another --output-dir"

    def _is_lost(self, output: _Output) -> bool:
        """Whether the input has gone and its output is all that is left of it."""
        return (
            output.path != "-"
            and not os.access(output.path, os.R_OK)
            and os.path.exists(self.folder.path / output.name)
        )
