"""Opening an input: standard input, gzip, a look at its first bytes, and the limits on its size."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import islice, tee
from pathlib import Path
from typing import Any, BinaryIO

from cnatar.errors import DocumentError
from cnatar.readers import formats
from cnatar.readers.text import as_text, binary, codec_of
from cnatar.types.document import MAX_CHARACTERS

MAX_TEXT_BYTES = 64 << 20
"""Of a text format, a row, or the XML of a zipped format, once uncompressed."""
MAX_FILE_BYTES = 512 << 20
"""Of the formats that are mostly pictures and attachments."""

_HEAD = 16 << 10
_BLANK_LINES = 1 << 21  # Twice the rows of a spreadsheet.


def open_path(path: str | Path) -> AbstractContextManager[BinaryIO]:
    if path == "-":
        if not sys.stdin:
            return io.BytesIO()
        # Python aborts at exit if a thread is still waiting inside the buffer of sys.stdin, so go beneath it.
        return io.BufferedReader(_Replay(b"", getattr(sys.stdin.buffer, "raw", sys.stdin.buffer).read))
    if "\0" in str(path):
        raise DocumentError("unreadable", "a path cannot hold a NUL; for a list that NULs separate, give -0")
    return open(path, "rb")


@contextmanager
def reading() -> Iterator[None]:
    """Turn the system's and gzip's complaints into ours."""
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise DocumentError("unreadable", "the gzip data is damaged or cut short; fetch the file again") from error
    except OSError as error:
        raise unreadable(error) from error


def unreadable(error: OSError) -> DocumentError:
    return DocumentError("unreadable", f"cannot be read: {error.strerror or error}")


def unwrap(file: BinaryIO, size: int = _HEAD) -> tuple[io.BufferedReader, bytes]:
    """The content, gunzipped if need be, and a copy of its first bytes. The file need not be seekable."""
    stream, head = _peek(file, size)
    return _peek(gzip.GzipFile(fileobj=stream), size) if head.startswith(b"\x1f\x8b") else (stream, head)


def read_all(stream: BinaryIO, format: str) -> bytes:
    limit = MAX_FILE_BYTES if format in (*formats.BINARY, *formats.MIME) else MAX_TEXT_BYTES
    data = io.BytesIO()
    while chunk := stream.read(1 << 20):
        if data.write(chunk) and data.tell() > limit:
            raise too_large(limit)
    return data.getvalue()


class Undecoded(str):
    """A line that is in no encoding that could be told, as near as it can be shown."""


def lines(stream: BinaryIO, encoding: str | None = None, *, strict: bool = True) -> Iterator[str]:
    """Lines that end in \\n, however they were saved. Unless `strict`, a line may be `Undecoded`."""
    stream, head = _peek(stream, 4)
    wide = wide_encoding(head) or (encoding if encoding and "\n".encode(encoding).count(0) else None)
    if not wide and b"\0" in head[:4]:
        raise binary()
    # Latin-1 finds the line ends and keeps the bytes, since the first accent may come a million rows in.
    raw = _bounded_lines(io.TextIOWrapper(stream, wide or "latin-1", "replace"))
    legacy, sampled = encoding, False
    while (line := next(raw, None)) is not None:
        if not wide and not (line.isascii() and "\x1b" not in line):
            data = line.encode("latin-1")
            if not (legacy or sampled or _is_utf8(line)):
                # One line is too little to tell an encoding by.
                raw, ahead = tee(raw)
                sample = "".join(other[:4096] for other in (line, *islice(ahead, 1000)) if not _is_utf8(other))
                sampled = True
                del ahead
                with suppress(DocumentError):
                    legacy = codec_of(sample.encode("latin-1"), None)
            try:
                line = as_text(data, legacy if legacy != "utf-8" else encoding)
            except DocumentError:
                if strict:
                    raise
                line = Undecoded(data.decode(errors="replace"))
        yield line


def _is_utf8(line: str) -> bool:
    data = line.encode("latin-1")
    return data.decode(errors="ignore").encode() == data


def _bounded_lines(text: io.TextIOWrapper) -> Iterator[str]:
    blanks = 0
    while line := text.readline(MAX_TEXT_BYTES):
        blanks = blanks + 1 if line.isspace() else 0
        if len(line) == MAX_TEXT_BYTES or blanks > _BLANK_LINES:
            raise too_large(MAX_TEXT_BYTES)
        yield line


def wide_encoding(head: bytes) -> str | None:
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    return "utf-16" if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else None


def undecoded(line: int) -> DocumentError:
    problem = f"line {line} is not UTF-8, and its encoding cannot be told"
    return DocumentError("unreadable", f"{problem}; mend it, or name the encoding with --encoding")


def too_large(limit: int) -> DocumentError:
    return DocumentError(
        "too-large",
        f"over the limit of {limit >> 20} MB uncompressed, or {MAX_CHARACTERS:,} characters of text; split it",
    )


def _peek(stream: Any, size: int) -> tuple[io.BufferedReader, bytes]:
    head = b""
    # A whole JSON line is enough to go on, and its writer may be waiting for our answer.
    while len(head) < size and not (head.startswith(b"{") and b"\n" in head) and (chunk := stream.read1(_HEAD)):
        head += chunk
    return io.BufferedReader(_Replay(head, stream.read1)), head


class _Replay(io.RawIOBase):
    """The bytes already taken from a stream, then the rest of it as it arrives."""

    def __init__(self, head: bytes, rest: Callable[[int], bytes]) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._rest(len(buffer))
        buffer[: len(data)] = data
        return len(data)
