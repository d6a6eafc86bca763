"""A request's body as documents. A name in it is a label and a hint of the format, and is never opened."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import parse_qsl

from pydantic import ValidationError
from starlette.datastructures import UploadFile
from starlette.requests import Request

from cnatar.readers import ReadOptions, formats, read_bytes
from cnatar.server.gate import Refusal
from cnatar.server.schema import Options
from cnatar.types.document import MAX_CHARACTERS, Document, Failure

MAX_DOCUMENTS = 1000

_UNNAMED = "-"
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
    name: str
    data: bytes
    format: str | None = None


@dataclass(frozen=True)
class Upload:
    parts: list[Part]
    fields: Mapping[str, Any]
    """The query string's and the form's."""
    is_json: bool = False

    @classmethod
    async def of(cls, request: Request) -> "Upload":
        kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
        fields = dict(request.query_params)
        if kind == "multipart/form-data":
            parts = []
            async with request.form(max_files=MAX_DOCUMENTS, max_part_size=4 * MAX_CHARACTERS) as form:
                for name, value in form.multi_items():
                    if not isinstance(value, UploadFile):
                        fields[name] = value
                    elif value.filename or value.size:  # A browser sends a nameless, empty file when none is chosen.
                        parts.append(Part(value.filename or _UNNAMED, await value.read()))
            return cls(parts or [_pasted(fields)], fields)
        body = await request.body()
        # curl labels any body as a form unless it is told otherwise.
        if kind == "application/x-www-form-urlencoded" and (form_fields := _form(body)):
            return cls([_pasted(form_fields)], fields | form_fields)
        is_json = kind == "application/json" or (kind not in _FORMATS and _is_object(body))
        return cls([Part(fields.get("id") or _UNNAMED, body, _FORMATS.get(kind))], fields, is_json)

    def read(self) -> tuple[list[tuple[Document | Failure, Options]], bool]:
        """Each document with its options, and whether the request was a collection, even of one."""
        if self.is_json:
            value = _loads(self.parts[0].data)
            rows = value if (several := isinstance(value, list)) else [value]
            found: Iterator[tuple[Document | Failure, Options]] = map(self._row, rows)
        else:
            several = any((part.format or formats.by_suffix(part.name)) in formats.ROWS for part in self.parts)
            options = _options(self.fields)
            found = (
                (item, options)
                for part in self.parts
                for item in read_bytes(part.data, part.name, ReadOptions(input_format=part.format))
            )
        items, size = [], 0
        for item, options in found:
            items.append((item, options))
            size += len(item.text) if isinstance(item, Document) else 0
            if len(items) > MAX_DOCUMENTS or size > MAX_CHARACTERS:
                limit = f"{MAX_DOCUMENTS:,} documents or {MAX_CHARACTERS:,} characters"
                raise Refusal(413, "too-large", f"the request holds over {limit}; split it")
        return items, several or len(items) > 1

    def _row(self, row: Any) -> tuple[Document | Failure, Options]:
        if not isinstance(row, dict) or not ("text" in row or isinstance(row.get("sentences"), list)):
            raise Refusal(
                400, "bad-request", 'send an object with "text" or a list of "sentences", or an array of them'
            )
        item = next(read_bytes(json.dumps(row).encode(), _UNNAMED, ReadOptions(input_format="jsonl")))
        if row.get("id") in (None, ""):
            item = replace(item, id=_UNNAMED)
        return item, _options({**self.fields, **(item.meta if isinstance(item, Document) else {})})


def _pasted(fields: Mapping[str, str]) -> Part:
    return Part(fields.get("id") or _UNNAMED, fields.get("text", "").encode(errors="replace"), "text")


def _form(body: bytes) -> dict[str, str] | None:
    try:
        fields = dict(parse_qsl(body.decode(), keep_blank_values=True, max_num_fields=100))
    except ValueError:
        return None
    return fields if "text" in fields and fields.keys() <= {"text", "id", *Options.model_fields} else None


def _is_object(body: bytes) -> bool:
    """One JSON object on one line, as opposed to a file of them."""
    body = body.strip()
    return body.startswith(b'{"') and b"\n" not in body


def _loads(body: bytes) -> Any:
    try:
        return json.loads(body, strict=False)
    except (ValueError, RecursionError) as error:
        raise Refusal(400, "bad-request", f"the body is not JSON: {error}") from None


def _options(fields: Mapping[str, Any]) -> Options:
    try:
        options = Options.model_validate({name: value for name, value in fields.items() if value not in ("", None)})
    except ValidationError as error:
        first = error.errors()[0]
        raise Refusal(400, "bad-request", f"{first['loc'][0]}: {first['msg']}") from None
    if sum(value is not None for value in (options.n, options.percent, options.words)) > 1:
        raise Refusal(400, "bad-request", "give only one of n, percent and words")
    return options
