"""Plain text, and bytes to text for the other readers."""

import logging

from cnatar.errors import DocumentError
from cnatar.types.document import Document

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def decode(data: bytes, declared: str | None = None) -> str:
    """Follow a byte-order mark and drop it; else try UTF-8, the encoding that the file declares, and Windows-1252."""
    from bs4 import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=["utf-8", declared or "utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text:
        raise binary()
    return text


def binary() -> DocumentError:
    return DocumentError("unsupported-format", "this is a binary file, not text; save it as UTF-8 text")


def read(data: bytes, name: str) -> Document:
    return Document(name, decode(data))
