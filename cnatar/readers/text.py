"""Plain text, and bytes to text for the other readers."""

import codecs
import re
from contextlib import suppress

from cnatar.errors import DocumentError
from cnatar.types.document import Document

_SURE = 0.15  # chardet gives a page of prose 0.3 to 0.9, and a few words under 0.1.
_NEVER = ("utf-7", "cp437")  # It sees these in ordinary text. cp850 has the accents of cp437.
_NOT_ASCII = re.compile(rb"[\x80-\xff]")


def read(source: str, name: str) -> Document:
    return Document(name, source)


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text, without a byte-order mark. `encoding` is for bytes that are not plainly Unicode."""
    if "\0" in (text := as_text(data, encoding)):
        raise binary()
    return text


def as_text(data: bytes, encoding: str | None) -> str:
    codec = codec_of(data, encoding)
    try:
        # A user who is told of a stray byte, and insists on UTF-8, gets a replacement character for it.
        lenient = encoding is not None and codec == "utf-8" and _is_mostly_utf8(data)
        return data.decode(codec, "replace" if lenient else "strict").removeprefix("\ufeff")
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        problem = f"line {line} is not {codec.upper()}"
        raise DocumentError("unreadable", f"{problem}; mend it, or name the encoding with --encoding") from None


def codec_of(data: bytes, named: str | None) -> str:
    # ASCII with NULs may be UTF-16, and with this escape, Japanese mail.
    if b"\0" not in data and not (data.isascii() and (named or b"\x1b$" in data)):
        with suppress(UnicodeDecodeError):
            data.decode()
            return "utf-8"
    if data.startswith((b"\xff\xfe", b"\xfe\xff")) or not named:
        return _detect(data)
    # What is called Latin-1 or ASCII is Windows-1252, as browsers know.
    name = codecs.lookup(named).name
    return "cp1252" if name in ("iso8859-1", "ascii") and not re.search(rb"[\x81\x8d\x8f\x90\x9d]", data) else name


def _detect(data: bytes) -> str:
    import chardet

    if _is_mostly_utf8(data):
        return "utf-8"  # chardet would take one stray byte for another encoding, and garble all the rest.
    # It weighs the opening alone, so bring the first accent there.
    first = found.start() & ~3 if (found := _NOT_ASCII.search(data)) else 0
    sample = data[:4096] + data[max(4096, first - 256) :][:200_000]
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, prefer_superset=True, compat_names=False, exclude_encodings=_NEVER
    )
    best = guesses[0]
    if best["encoding"] is None:
        raise binary()
    if best["confidence"] >= _SURE:
        return best["encoding"]
    # Too few words to go on. Windows-1252 is far the commonest, so it need only come close.
    if any(guess["encoding"] == "cp1252" and guess["confidence"] >= 0.7 * best["confidence"] for guess in guesses):
        return "cp1252"
    problem = f"this is not UTF-8, and its encoding cannot be told (it may be {best['encoding']})"
    raise DocumentError("unreadable", f"{problem}; save it as UTF-8, or name the encoding with --encoding")


def _is_mostly_utf8(data: bytes) -> bool:
    text = data.decode(errors="ignore")
    accents = len(text) - len(text.encode("ascii", "ignore"))
    return accents >= max(1, len(data) - len(text.encode()))


def binary() -> DocumentError:
    return DocumentError("unsupported-format", "this is a binary file, not text; save it as UTF-8 text")
