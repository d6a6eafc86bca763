"""Reading a posted form, in memory: Starlette's reader spools to disk, and takes half a form for a whole one."""

from dataclasses import dataclass, field

from python_multipart import MultipartParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header

from cnatar.server.gate import MAX_DOCUMENTS, Refusal


@dataclass
class Field:
    headers: dict[bytes, bytes] = field(default_factory=dict)
    data: bytearray = field(default_factory=bytearray)

    @property
    def name(self) -> str | None:
        return parameter(self.headers.get(b"content-disposition"), "name")

    @property
    def filename(self) -> str | None:
        return parameter(self.headers.get(b"content-disposition"), "filename")

    @property
    def charset(self) -> str | None:
        return parameter(self.headers.get(b"content-type"), "charset")


def parameter(header: str | bytes | None, name: str) -> str | None:
    value = parse_options_header(header)[1].get(name.encode())
    return None if value is None else value.decode(errors="replace")


def multipart(body: bytes, content_type: str) -> list[Field]:
    fields: list[Field] = []
    name, value, ended = bytearray(), bytearray(), []

    def begin_part() -> None:
        if len(fields) > 2 * MAX_DOCUMENTS:
            raise Refusal(413, "too-large", f"the form holds over {MAX_DOCUMENTS:,} files; split it")
        fields.append(Field())

    def end_header() -> None:
        fields[-1].headers[bytes(name.lower())] = bytes(value)
        name.clear()
        value.clear()

    if not (boundary := parameter(content_type, "boundary")):
        raise Refusal(400, "bad-request", "the form's Content-Type names no boundary")
    try:
        MultipartParser(
            boundary,
            {
                "on_part_begin": begin_part,
                "on_header_field": lambda data, start, end: name.extend(data[start:end]),
                "on_header_value": lambda data, start, end: value.extend(data[start:end]),
                "on_header_end": end_header,
                "on_part_data": lambda data, start, end: fields[-1].data.extend(data[start:end]),
                "on_end": lambda: ended.append(True),
            },
        ).write(body)
    except FormParserError as error:
        raise Refusal(400, "bad-request", f"the form is malformed: {error}") from None
    if not ended:
        raise Refusal(400, "bad-request", "the form is cut short: its closing boundary is missing; send it again")
    return fields
