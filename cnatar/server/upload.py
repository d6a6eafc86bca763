"""A request's body as documents. A name in it is a label and a hint of the format, and is never opened."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import parse_qsl

from starlette.requests import Request

from cnatar.errors import DocumentError
from cnatar.readers import ReadOptions, decode, formats, read_bytes
from cnatar.server import forms
from cnatar.server.gate import MAX_DOCUMENTS, Refusal
from cnatar.server.schema import Options
from cnatar.types.document import MAX_CHARACTERS, Document, Failure

UNNAMED = "-"

_FORMATS = {
    "text/plain": "text",
    "text/html": "html",
    "text/markdown": "markdown",
    "text/csv": "csv",
    "text/tab-separated-values": "tsv",
    "application/jsonl": "jsonl",
    "application/x-ndjson": "jsonl",
}


@dataclass(frozen=True)
class Part:
    """A file, or a form's text."""

    name: str
    data: bytes
    options: ReadOptions

    @property
    def has_several(self) -> bool:
        return (self.options.input_format or formats.by_suffix(self.name)) in formats.SEVERAL

    def read(self, text_field: str | None = None) -> Iterator[Document | Failure]:
        return read_bytes(self.data, self.name, replace(self.options, text_field=text_field or "text"))


@dataclass(frozen=True)
class Upload:
    files: list[Part]
    fields: Mapping[str, Any]
    """The query string's and the form's. A `query` that is repeated is a list."""
    is_json: bool = False

    @classmethod
    async def of(cls, request: Request) -> "Upload":
        header, body = request.headers.get("content-type", ""), await request.body()
        kind, charset = header.partition(";")[0].strip().lower(), forms.parameter(header, "charset") or None
        options, pairs = ReadOptions(_FORMATS.get(kind), encoding=charset), request.query_params.multi_items()
        if kind == "multipart/form-data":
            files = []
            for field in forms.multipart(body, header):
                own = ReadOptions(encoding=field.charset or charset)
                if field.filename is None:
                    pairs.append((field.name or "", _decoded(bytes(field.data), own.encoding)))
                elif field.filename or field.data:  # A browser sends a nameless, empty file when none is chosen.
                    files.append(Part(field.filename or UNNAMED, bytes(field.data), own))
            return cls(files, _fields(pairs))
        # curl labels any body as a form unless it is told otherwise.
        if kind == "application/x-www-form-urlencoded" and (form := _form(body, charset)):
            return cls([], _fields([*pairs, *form]))
        is_json = kind == "application/json" or (kind not in _FORMATS and _is_object(body))
        return cls([Part(request.query_params.get("id") or UNNAMED, body, options)], _fields(pairs), is_json)

    def parts(self, text_name: str = UNNAMED) -> list[Part]:
        """The files, and the form's text unless it is a blank beside them."""
        text = self.fields.get("text", "")
        pasted = Part(self.fields.get("id") or text_name, text.encode(), ReadOptions("text"))
        return [*self.files, pasted] if text.strip() or not self.files else self.files

    def read(self) -> tuple[list[tuple[Document | Failure, Options]], bool]:
        """Each document with its options, and whether the request was a collection, even of one."""
        if self.is_json:
            value = _loads(self.files[0])
            rows = value if (several := isinstance(value, list)) else [value]
            items = list(within_limits(map(self._row, rows)))
        else:
            options, several = Options.of(self.fields), any(part.has_several for part in self.files)
            items = list(within_limits((item, options) for p in self.parts() for item in p.read(options.text_field)))
        return items, several or len(items) > 1

    def _row(self, row: Any) -> tuple[Document | Failure, Options]:
        field = str(row.get("text_field") or self.fields.get("text_field") or "text") if isinstance(row, dict) else ""
        if not field or not (field in row or isinstance(row.get("sentences"), list)):
            raise Refusal(
                400, "bad-request", 'send an object with "text" or a list of "sentences", or an array of them'
            )
        item = next(Part(UNNAMED, json.dumps(row).encode(), ReadOptions("jsonl")).read(field))
        if row.get("id") in (None, ""):
            item = replace(item, id=UNNAMED)
        return item, Options.of({**self.fields, **(item.meta if isinstance(item, Document) else {})})


def within_limits(items: Iterable[tuple[Document | Failure, Any]]) -> Iterator[tuple[Document | Failure, Any]]:
    size = 0
    for count, (item, attached) in enumerate(items, 1):
        size += len(item.text) if isinstance(item, Document) else 0
        if count > MAX_DOCUMENTS or size > MAX_CHARACTERS:
            limit = f"{MAX_DOCUMENTS:,} documents or {MAX_CHARACTERS:,} characters"
            raise Refusal(413, "too-large", f"the request holds over {limit}; split it")
        yield item, attached


def _fields(pairs: list[tuple[str, str]]) -> dict[str, Any]:
    queries = [value for name, value in pairs if name == "query" and value]
    return dict(pairs) | ({"query": queries if len(queries) > 1 else queries[0]} if queries else {})


def _form(body: bytes, charset: str | None) -> list[tuple[str, str]] | None:
    try:
        # Latin-1 gives the bytes back, which are then decoded as any others.
        pairs = parse_qsl(body.decode("latin-1"), keep_blank_values=True, encoding="latin-1", max_num_fields=200)
    except ValueError:
        return None
    names = {name for name, _ in pairs}
    if "text" not in names or not names <= {"text", "id", *Options.model_fields}:
        return None
    return [(name, _decoded(value.encode("latin-1"), charset)) for name, value in pairs]


def _is_object(body: bytes) -> bool:
    """One JSON object on one line, as opposed to a file of them."""
    body = body.strip()
    return body.startswith(b'{"') and b"\n" not in body


def _decoded(data: bytes, charset: str | None) -> str:
    try:
        return decode(data, charset)
    except DocumentError as error:
        raise Refusal(400, "bad-request", error.message) from None


def _loads(part: Part) -> Any:
    try:
        return json.loads(_decoded(part.data, part.options.encoding), strict=False)
    except (ValueError, RecursionError) as error:
        raise Refusal(400, "bad-request", f"the body is not JSON: {error}") from None
