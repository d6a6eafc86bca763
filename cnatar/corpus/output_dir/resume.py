"""A run into an output folder: one output for each input, and only the work that is missing."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from itertools import chain, groupby, pairwise
from typing import Any, Protocol

from cnatar.corpus import stream
from cnatar.corpus.discovery import Found, Inputs, name_of
from cnatar.corpus.output_dir import journal, names
from cnatar.corpus.output_dir.folder import Folder, Stamp, content
from cnatar.errors import UsageError
from cnatar.types.document import Document, Failure
from cnatar.types.ranking import Ranking
from cnatar.writers import SUFFIXES, Style, Writer


class Listener(Protocol):
    def result(self, path: str, result: Ranking | Failure) -> None: ...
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
    piece: str | None = None
    """From an earlier run."""


@dataclass
class Run:
    inputs: Inputs
    folder: Folder
    style: Style
    method: object
    """All that decides a ranking besides the document."""
    listener: Listener
    force: bool = False

    def __post_init__(self) -> None:
        self._recipe = names.digest(repr((self.method, self.style, self.inputs.options)))
        # --force replaces a file that is not ours only if that cannot be an input.
        paths = [path for path in self.inputs.paths if path != "-"]
        self._may_replace = self.force and not self.inputs.files_from and not any(map(self.folder.holds, paths))
        self._busy: list[Found] = []

    def finish(self, engine: stream.Engine) -> None:
        """Outputs that another process is writing are put off, then checked, so that all exist on return."""
        if self.style.format == "html" and (problem := self._in_the_way(names.INDEX)):
            raise UsageError(problem)
        waiting: Iterable[Found] = self.inputs
        while True:
            results = stream.ranked(engine, (item for found in waiting for item in self._plan(found)))
            for output, group in groupby(results, lambda item: item[0].output):
                self._write(output, group)
            if not self._busy:
                break
            waiting, self._busy = self._busy, []
            time.sleep(0.5)
        if self.style.format == "html":
            self._write_index()

    def _plan(self, found: Found) -> Iterator[tuple[_Place, Document | Failure]]:
        """An input's documents, unless its output is current or must be left alone. Runs on the reading thread."""
        path = name_of(found)
        name = names.output_name(path, SUFFIXES[self.style.format])
        if not self.folder.lock(name):
            self._busy.append(found)
            return
        hashed = content(path)
        output = _Output(path, name, hashed and names.digest(f"{self._recipe} {hashed} {path}"))
        if output.made_from and not self.force and (stamp := self.folder.current(name, output.made_from)):
            self.listener.already_done(stamp["documents"])
        elif problem := self._in_the_way(name):
            self.listener.result(path, Failure(path, "unreadable", problem))
        elif isinstance(first := next(documents := self.inputs.read(found)), Failure) and self._is_lost(output):
            self.listener.result(path, first)
        else:
            yield from self._places(output, chain([first], documents))
            return
        self._release(name)

    def _places(
        self, output: _Output, documents: Iterator[Document | Failure]
    ) -> Iterator[tuple[_Place, Document | Failure]]:
        with ExitStack() as stack:
            finished = None
            for document, following in pairwise(chain(documents, [None])):
                assert document
                if following and self.style.format == "html":
                    problem = "a page shows one document, and this file has several; give --merge or another --format"
                    yield _Place(output, last=True), Failure(output.path, "unsupported-format", problem)
                    return
                if following and not finished:
                    recipe = None if self.force else self._recipe
                    finished = stack.enter_context(journal.finished(self.folder.journal(output.name), recipe))
                if finished and isinstance(document, Document):
                    piece = finished.piece(key := journal.key(document))
                    yield _Place(output, not following, key, piece), document if piece is None else stream.NOTHING
                else:
                    yield _Place(output, not following), document

    def _write(self, output: _Output, results: Iterable[tuple[_Place, Ranking | Failure]]) -> None:
        stamp: Stamp = {"made_from": output.made_from, "absent": not self.style.has_records}
        with self.folder.writing(output.name, stamp) as file:
            writer = Writer(self.style.format, file.write)
            for count, (place, result) in enumerate(results, 1):
                stamp["documents"] = count
                writer.add(self._piece(place, result) if place.piece is None else place.piece)
                if place.piece is not None:
                    self.listener.already_done(1)
                if isinstance(result, Failure) and place.piece is None:
                    stamp["made_from"] = None  # So that the next run tries it again, and says so again.
                else:
                    stamp["absent"] = False
                if self.style.format == "html":
                    stamp["entry"] = _entry(output, result)
                if place.last:  # Not waiting for the next input's first result.
                    break
            writer.finish()
        self._release(output.name)

    def _piece(self, place: _Place, result: Ranking | Failure) -> str:
        name = place.output.name
        piece = self.style.piece(result, home="../" * name.count("/") + names.INDEX)
        if place.key and isinstance(result, Ranking):
            journal.append(self.folder.journal(name), self._recipe, place.key, piece)
        self.listener.result(place.output.path, result)
        return piece

    def _write_index(self) -> None:
        """Of every page in the folder, whichever run wrote it."""
        from cnatar.writers import html

        self.folder.lock(names.INDEX, wait=True)
        entries = [html.Entry(**stamp["entry"]) for stamp in self.folder.stamps() if "entry" in stamp]
        entries = [entry for entry in entries if not entry.path or (self.folder.path / entry.path).exists()]
        with self.folder.writing(names.INDEX, {}) as file:
            file.write(html.index(sorted(entries, key=lambda entry: entry.id.split("/"))))
        self.folder.unlock(names.INDEX)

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


def _entry(output: _Output, result: Ranking | Failure) -> dict[str, Any]:
    from cnatar.writers.html import Entry

    if isinstance(result, Failure):
        return asdict(Entry(output.path, error=result.error))
    return asdict(Entry(output.path, output.name, result[0].text, result.sentence_count))
