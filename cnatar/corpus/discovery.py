"""From the paths that the user gave to the files to read, lazily and in sorted order."""

import errno
import os
import stat
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import BinaryIO

from cnatar.errors import DocumentError, UsageError
from cnatar.readers import ReadOptions, formats, read_path, streams
from cnatar.types.document import Document, Failure

Found = str | Failure
"""A file's path as typed, or why a place could not be searched."""


@dataclass
class Inputs:
    paths: Sequence[str]
    files_from: str | None = None
    null: bool = False
    options: ReadOptions = field(default_factory=ReadOptions)
    is_output: Callable[[str], bool] = lambda path: False
    """Says which files and folders this run writes, and so must not read."""
    passed_over: Counter[str] = field(default_factory=Counter)
    """Files of other kinds, by suffix."""

    def __post_init__(self) -> None:
        if self.null and not self.files_from:
            raise UsageError("-0 describes the list given by --files-from; add that")
        if [*self.paths, self.files_from].count("-") > 1:
            raise UsageError("standard input can be read only once")

    @property
    def several(self) -> bool:
        """Whether the arguments, whatever they turn out to hold, stand for more than one document."""
        if self.files_from or len(self.paths) != 1:
            return True
        return _is_folder(self.paths[0]) or self.format_of(self.paths[0]) in formats.SEVERAL

    def format_of(self, path: str) -> str | None:
        return self.options.input_format or formats.by_suffix(path)

    def __iter__(self) -> Iterator[Found]:
        for path in self._given():
            if _is_folder(path):
                yield from self._walk(path)
            elif path == "-" or not self.is_output(path):
                yield path

    def read(self, found: Found) -> Iterator[Document | Failure]:
        return iter([found]) if isinstance(found, Failure) else read_path(found, self.options)

    def documents(self, next_file: Callable[[], None]) -> Iterator[tuple[str, Document | Failure]]:
        """Every document, with its file's path."""
        for found in self:
            yield from ((name_of(found), document) for document in self.read(found))
            next_file()

    def _given(self) -> Iterator[str]:
        yield from self.paths
        if self.files_from:
            try:
                with streams.reading(), streams.open_path(self.files_from) as file:
                    yield from ("./-" if name == "-" else name for name in _names(file, self.null) if name)
            except DocumentError as error:
                raise UsageError(f"{self.files_from}: {error}") from error

    def _walk(self, top: str) -> Iterator[Found]:
        """Depth first, through links. Each entry of the stack has the folders above it."""
        stack: list[tuple[str, tuple[tuple[int, int], ...]]] = [(top, ())]
        while stack:
            path, above = stack.pop()
            try:
                found = os.stat(path)
                if above and self.is_output(path):
                    continue
                if stat.S_ISDIR(found.st_mode):
                    if (identity := (found.st_dev, found.st_ino)) in above:
                        raise OSError(errno.ELOOP, "a symbolic link loops back to a folder above it")
                    names = sorted((name for name in os.listdir(path) if not name.startswith(".")), reverse=True)
                    within = (*above, identity)
                    stack.extend((os.path.join(path, name), within) for name in names)
                elif stat.S_ISREG(found.st_mode) and self._wanted(path):
                    yield path
            except OSError as error:
                if error.errno != errno.ENOENT or self._wanted(path):
                    yield Failure.of(path, streams.unreadable(error))

    def _wanted(self, path: str) -> bool:
        suffix = os.path.splitext(path.lower().removesuffix(".gz"))[1]
        if self.options.to_highlight:
            if self.format_of(path) == "pdf":
                return True
        # Mail folders and the like number their files, or give them no suffix at all.
        elif self.format_of(path) or (not suffix.strip(".0123456789") and not _is_binary(path)):
            return True
        self.passed_over[suffix or "no suffix"] += 1
        return False


def name_of(found: Found) -> str:
    return found.id if isinstance(found, Failure) else found


def _is_folder(path: str) -> bool:
    return path != "-" and os.path.isdir(path)


def _is_binary(path: str) -> bool:
    try:
        with streams.reading(), open(path, "rb") as file:
            formats.detect(path, streams.unwrap(file)[1], ())
    except DocumentError as error:
        return error.code == "unsupported-format"
    return False


def _names(file: BinaryIO, null: bool) -> Iterator[str]:
    stream, head = streams.unwrap(file, size=4)
    if not null and streams.wide_encoding(head):
        yield from (line.rstrip("\n") for line in streams.lines(stream))
    elif not null:
        if b"\0" in head:
            raise DocumentError("unreadable", "NULs separate these paths; give -0")
        # Bytes, not text: a name need not be in any encoding.
        yield from (os.fsdecode(line.rstrip(b"\r\n")).removeprefix("\ufeff") for line in stream)
    else:
        rest = b""
        while chunk := stream.read1(1 << 16):
            *names, rest = (rest + chunk).split(b"\0")
            yield from map(os.fsdecode, names)
        yield os.fsdecode(rest)
