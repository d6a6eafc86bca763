"""Files to documents. Whatever goes wrong with a file or a row becomes a `Failure` in its place."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from cnatar.errors import DocumentError, UsageError
from cnatar.readers import formats, isolation, rows, streams
from cnatar.readers.text import decode
from cnatar.types.document import Document, Failure

__all__ = ["ReadOptions", "decode", "read_bytes", "read_path"]


@dataclass(frozen=True)
class ReadOptions:
    input_format: str | None = None
    """None goes by the name's suffix, else by the content."""
    text_field: str = "text"
    id_field: str = "id"
    sentence_per_line: bool = False

    def __post_init__(self) -> None:
        if self.input_format not in (None, *formats.NAMES):
            raise UsageError(f"there is no format {self.input_format!r}; choose from {', '.join(formats.NAMES)}")


_DEFAULTS = ReadOptions()


def read_path(path: str | Path, options: ReadOptions = _DEFAULTS) -> Iterator[Document | Failure]:
    """A file's document, or one for each of its rows, lazily. At least one result. "-" is standard input."""
    return _read(lambda: streams.open_path(path), str(path), options)


def read_bytes(data: bytes, name: str, options: ReadOptions = _DEFAULTS) -> Iterator[Document | Failure]:
    """What `read_path` gives for a file of this name and content."""
    return _read(lambda: io.BytesIO(data), name, options)


def _read(
    opener: Callable[[], AbstractContextManager[BinaryIO]], name: str, options: ReadOptions
) -> Iterator[Document | Failure]:
    try:
        with isolation.blaming_the_file(), streams.reading(), opener() as file:
            stream, head = streams.unwrap(file)
            format = options.input_format or formats.detect(name, head, [options.text_field])
            if format in formats.ROWS:
                found = rows.documents(stream, format, name, options.text_field, options.id_field)
            else:
                found = iter([_whole(streams.read_all(stream, format), format, name)])
            for item in found:
                yield _by_line(item) if options.sentence_per_line and isinstance(item, Document) else item
    except DocumentError as error:
        yield Failure.of(name, error)


def _whole(data: bytes, format: str, name: str) -> Document:
    if not data:
        return Document(name, "")
    if format in formats.NATIVE:
        return isolation.read(f"cnatar.readers.{format}", data, name)
    module = "captions" if format in ("srt", "vtt") else format
    return import_module(f"cnatar.readers.{module}").read(data, name)


def _by_line(document: Document) -> Document:
    if document.sentences is not None:
        return document
    lines = re.finditer(r"\S(?:[^\r\n]*\S)?", document.text)
    return replace(document, sentences=tuple(line.span() for line in lines))
