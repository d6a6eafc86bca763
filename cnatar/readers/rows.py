"""Files with a record a row, streamed: CSV, TSV and JSON Lines."""

import json
import math
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any, BinaryIO

from cnatar.errors import DocumentError
from cnatar.readers import streams, tables
from cnatar.types.document import Document, Failure

Row = dict[str, Any]


def parse(
    stream: BinaryIO, format: str, columns: Collection[str], encoding: str | None = None
) -> Iterator[Row | DocumentError]:
    """Each row, or what is wrong with it.

    A table's header is the first line that has any of `columns`. Those match in any letter case, and are spelled in
    the rows as the caller spelled them.
    """
    lines = streams.lines(stream, encoding, strict=False)
    for row in _objects(lines) if format == "jsonl" else tables.parse(lines, format, columns):
        yield row if isinstance(row, DocumentError) else _respell(row, columns)


def field_names(stream: BinaryIO, format: str, text_field: str, encoding: str | None) -> list[str]:
    """Those of the first row, or of the likeliest header if none has the text's column."""
    opening = list(islice(streams.lines(stream, encoding, strict=False), 100))
    with suppress(DocumentError):
        found = _objects(iter(opening)) if format == "jsonl" else tables.parse(iter(opening), format, [text_field])
        return next((list(row) for row in found if isinstance(row, dict)), [])
    return [name.strip() for name in tables.likely_header(opening, format) if name.strip()]


def documents(
    stream: BinaryIO, format: str, name: str, text_field: str, id_field: str, encoding: str | None
) -> Iterator[Document | Failure]:
    number = 0
    for number, row in enumerate(parse(stream, format, [text_field], encoding), 1):
        id = f"{name}:{number}"
        try:
            if isinstance(row, DocumentError):
                raise row
            given = _respell(row, [id_field, "sentences"]).get(id_field)
            if given is not None:
                id = (given.strip() if isinstance(given, str) else json.dumps(given)) or id
            yield _document(id, row, text_field)
        except DocumentError as error:
            yield Failure.of(id, error)
    if not number:
        raise DocumentError("empty", "the file has no rows")


def _document(id: str, row: Row, text_field: str) -> Document:
    # A field that the user named outranks a list that happens to be called "sentences".
    field = "sentences" if text_field == "text" and isinstance(row.get("sentences"), list) else text_field
    if field not in row:
        raise DocumentError("unreadable", f"no field {field!r} among {tables.listed(row)}; name one with --text-field")
    text, meta = row[field], {key: value for key, value in row.items() if key not in (field, text_field)}
    if isinstance(text, list) and all(isinstance(sentence, str) for sentence in text):
        return Document.from_sentences(id, map(encodable, text), meta=meta)
    if not isinstance(text, str | None):
        raise DocumentError("unreadable", f"the field {field!r} is neither text nor a list of strings")
    return Document(id, encodable(text or ""), meta=meta)


def _objects(lines: Iterator[str]) -> Iterator[Row | DocumentError]:
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    for count, (number, line) in enumerate(numbered):
        if isinstance(line, streams.Undecoded):
            yield streams.undecoded(number)
        elif count == 0 and re.match(r"\s*(\{\s*$|\[\s*(\{|$))", line):
            yield from _whole_json(chain([line], lines))
        else:
            yield _checked(_loads(line, number), f"line {number}")


def _whole_json(lines: Iterator[str]) -> Iterator[Row | DocumentError]:
    """An array of objects, or one object spread over lines."""
    parts, size = [], 0
    for line in lines:
        parts.append(line)
        if isinstance(line, streams.Undecoded):
            raise streams.undecoded(len(parts))
        if (size := size + len(line)) > streams.MAX_TEXT_BYTES:
            raise streams.too_large(streams.MAX_TEXT_BYTES)
    value = _loads("".join(parts), 1)
    for number, item in enumerate(value if isinstance(value, list) else [value], 1):
        yield _checked(item, f"item {number}")


def _loads(text: str, line: int) -> Any:
    try:
        return json.loads(text.rstrip(), strict=False, parse_constant=_finite, parse_float=_finite)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        return DocumentError("unreadable", f"line {line + error.lineno - 1}, column {error.colno} is not JSON: {cause}")
    except (ValueError, RecursionError):
        return DocumentError("unreadable", f"line {line} is JSON that nests too deep or has too long a number")


def _finite(number: str) -> float | None:
    """NaN and 1e999 could not be written as JSON again."""
    return value if math.isfinite(value := float(number)) else None


def _checked(value: Any, place: str) -> Row | DocumentError:
    return (
        value if isinstance(value, dict | DocumentError) else DocumentError("unreadable", f"{place} is no JSON object")
    )


def encodable(text: str) -> str:
    """JSON can spell half of an emoji, as in a truncated post."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def _respell(row: Row, columns: Collection[str]) -> Row:
    for column in columns:
        if column not in row and (key := next((key for key in row if tables.names(key, [column])), None)):
            row[column] = row.pop(key)
    return row
