"""Files to documents. Whatever goes wrong with a file or a row becomes a `Failure` in its place."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from cnatar.errors import DocumentError, UsageError
from cnatar.readers import formats, rows, streams
from cnatar.readers.text import decode
from cnatar.types.document import Document, Failure

__all__ = ["ReadOptions", "columns", "decode", "read_bytes", "read_path"]


@dataclass(frozen=True)
class ReadOptions:
    input_format: str | None = None
    """None goes by the name's suffix, else by the content."""
    text_field: str = "text"
    id_field: str = "id"
    sentence_per_line: bool = False
    encoding: str | None = None
    """For text that is not plainly UTF-8, and has no byte-order mark. None has it detected."""
    to_highlight: bool = False
    """Refuse all but PDFs, and keep their bytes in `Document.pdf`."""

    def __post_init__(self) -> None:
        if self.input_format not in (None, *formats.NAMES):
            raise UsageError(f"there is no format {self.input_format!r}; choose from {', '.join(formats.NAMES)}")
        try:
            "a".encode("utf-8" if self.encoding is None else self.encoding)
        except (LookupError, ValueError):
            raise UsageError(f"there is no encoding {self.encoding!r}; give one such as cp1251 or shift_jis") from None


_DEFAULTS = ReadOptions()
_MODULES = {"srt": "captions", "vtt": "captions", "eml": "mail.threads", "mbox": "mail.threads", "mhtml": "mail.mhtml"}
_MODULES |= {format: f"office.{format}" for format in ("docx", "odt", "pptx")}
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_SAFE = ("text", "srt", "vtt")
"""Read in linear time, by Python alone. The others have a process of their own, with limits."""


def read_path(path: str | Path, options: ReadOptions = _DEFAULTS) -> Iterator[Document | Failure]:
    """A file's document, or one for each of its rows, lazily. At least one result. "-" is standard input."""
    return _read(lambda: streams.open_path(path), str(path), options)


def read_bytes(data: bytes, name: str, options: ReadOptions = _DEFAULTS) -> Iterator[Document | Failure]:
    """What `read_path` gives for a file of this name and content."""
    return _read(lambda: io.BytesIO(data), name, options)


def columns(data: bytes, name: str, options: ReadOptions = _DEFAULTS) -> list[str]:
    """The fields of a file of rows, told from its opening bytes. Any other file has none."""
    with suppress(DocumentError), streams.reading():
        stream, head = streams.unwrap(io.BytesIO(data))
        if (format := options.input_format or formats.detect(name, head, [options.text_field])) in formats.ROWS:
            return rows.field_names(stream, format, options.text_field, options.encoding)
    return []


def _read(
    opener: Callable[[], AbstractContextManager[BinaryIO]], name: str, options: ReadOptions
) -> Iterator[Document | Failure]:
    from cnatar.readers import isolation  # Not at the top, for the command line lists the formats as it starts.

    try:
        with isolation.blaming_the_file(), streams.reading(), opener() as file:
            stream, head = streams.unwrap(file)
            format = options.input_format or formats.detect(name, head, [options.text_field])
            if options.to_highlight and format != "pdf":
                problem = f"--format pdf highlights a PDF, and this is {format}"
                raise DocumentError("unsupported-format", f"{problem}; give a PDF, or --format html")
            found: Iterable[Document | Failure]
            if format in formats.ROWS:
                found = rows.documents(stream, format, name, options.text_field, options.id_field, options.encoding)
            else:
                found = _whole(streams.read_all(stream, format), format, name, options)
            for item in found:
                yield _by_line(item) if options.sentence_per_line and isinstance(item, Document) else item
    except DocumentError as error:
        yield Failure.of(name, error)


def _whole(data: bytes, format: str, name: str, options: ReadOptions) -> list[Document | Failure]:
    from cnatar.readers import isolation

    module = f"cnatar.readers.{_MODULES.get(format, format)}"
    if not data:
        return [Document(name, "")]
    if format in ("eml", "mbox"):
        return isolation.read(module, data, name, options.encoding, format == "mbox")
    if format == "mhtml":
        return [isolation.read(module, data, name, options.encoding)]
    if format in formats.BINARY:
        document = isolation.read(module, data, name)
        return [replace(document, pdf=data) if options.to_highlight else document]
    source = decode(data, options.encoding)
    return [import_module(module).read(source, name) if format in _SAFE else isolation.read(module, source, name)]


def _by_line(document: Document) -> Document:
    if document.sentences is not None:
        return document
    # Of a format that has blocks, the names and numbers between them, and its code and rows, are no sentences.
    spans = [(block.start, block.end) for block in document.blocks or () if block.kind not in ("code", "row")]
    lines = (line for span in spans or [(0, len(document.text))] for line in _LINE.finditer(document.text, *span))
    return replace(document, sentences=tuple(line.span() for line in lines))
