"""The text of a MIME message, by the standard library's parser."""

import codecs
import email
import re
from collections.abc import Iterator
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from typing import Any

from cnatar.errors import DocumentError
from cnatar.readers import streams
from cnatar.readers.text import decode


def with_line_feeds(data: bytes) -> bytes:
    """Undo what an editor may have done to the file."""
    if streams.wide_encoding(data):
        data = decode(data).encode()
    return data.removeprefix(codecs.BOM_UTF8).lstrip().replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def parse(data: bytes) -> Message:
    # RFC 2045 allows spaces after this header's value, and after the = of a broken line. The library does not.
    data = re.sub(rb"(?im)^(content-transfer-encoding: *[\w-]+)[ \t]+$", rb"\1", data)
    if re.search(rb"(?im)^content-transfer-encoding: *quoted-printable", data):
        data = re.sub(rb"=[ \t]+\n", b"=\n", data)
    # The newer policy takes several times as long, and raises at the malformed headers that archives are full of.
    return email.message_from_bytes(data)


def header(message: Message, name: str) -> str:
    raw = next((value for key, value in message.raw_items() if key.lower() == name), "")
    text = _text(" ".join(raw.split()).encode(errors="surrogateescape"), None, lenient=True)

    def word(found: re.Match[str]) -> str:
        with suppress(HeaderParseError):
            pieces = [piece for piece in decode_header(found[0]) if isinstance(piece[0], bytes)]
            return "".join(_text(data, charset, lenient=True) for data, charset in pieces)
        return found[0]

    return " ".join(re.sub(r"(?:=\?[\w*-]+\?[bqBQ]\?[^?]*\?=(?: (?==\?))?)+", word, text).split())


def leaves(message: Message) -> Iterator[Message]:
    """The parts that a mail program would show or list: of alternatives the plain text, if that has any."""
    parts: Any = message.get_payload()
    if message.get_content_maintype() != "multipart" or not isinstance(parts, list):
        yield message
    elif message.get_content_subtype() == "alternative":
        plain = [part for part in parts if part.get_content_type() == "text/plain" and str(part.get_payload()).strip()]
        rich = [part for part in parts if part.get_content_type() == "text/html" or part.is_multipart()]
        for part in [*plain, *rich, *parts][:1]:
            yield from leaves(part)
    else:
        for part in parts:
            yield from leaves(part)


def text(part: Message, encoding: str | None) -> str:
    data = part.get_payload(decode=True)
    found = _text(data if isinstance(data, bytes) else b"", part.get_content_charset() or encoding)
    return re.sub(r"\r\n?", "\n", found)


def _text(data: bytes, charset: str | None, *, lenient: bool = False) -> str:
    """Senders often name a wrong charset, or one that does not exist."""
    with suppress(DocumentError, LookupError, ValueError):
        return decode(data, charset)
    try:
        return decode(data)
    except DocumentError:
        if lenient:
            return data.decode(errors="replace")
        raise
