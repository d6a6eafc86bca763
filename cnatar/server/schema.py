"""What `POST /rank` takes and gives. These check the options, and make the OpenAPI description."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from cnatar.server.gate import MAX_QUESTION_CHARACTERS, Refusal
from cnatar.types.document import Kind
from cnatar.types.ranking import Order, Per

Question = Annotated[str, Field(max_length=MAX_QUESTION_CHARACTERS)]


class Options(BaseModel):
    n: int | None = Field(
        None, ge=1, validation_alias=AliasChoices("n", "sentences"), description="Keep the best n sentences."
    )
    percent: float | None = Field(None, gt=0, le=100, description="Keep this percentage of them, rounded up.")
    words: int | None = Field(None, ge=1, description="Keep the best sentences that fit in this many words.")
    tokens: int | None = Field(None, ge=1, description="Or in this many tokens, as lines with speakers and numbers.")
    tokenizer: str | None = Field(None, description="One of those that the server was started with.")
    per: Per | None = Field(None, description="`section` or `speaker`: apply the length to each.")
    order: Order = Field("rank", description="`rank` or `document`: the order of the sentences.")
    query: Question | list[Question] | None = Field(
        None, description="Rank by importance to this question. A list, or the option repeated, gives a record each."
    )
    query_field: str | None = Field(None, description="Or the field that holds a row's own question or questions.")
    text_field: str | None = Field(None, description="The field that holds a row's text. By default, `text`.")
    format: Literal["json", "pdf"] = Field("json", description="`pdf` gives a PDF back with its best highlighted.")
    language: str | None = Field(None, max_length=40, description="A code such as `de`. By default it is detected.")

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate({name: value for name, value in fields.items() if value not in ("", None)})
        except ValidationError as error:
            first = error.errors()[0]
            raise Refusal(400, "bad-request", f"{first['loc'][0]}: {first['msg']}") from None

    @property
    def queries(self) -> tuple[str, ...]:
        return (self.query,) if isinstance(self.query, str) else tuple(self.query or ())

    @property
    def asks_several(self) -> bool:
        return isinstance(self.query, list) or bool(self.query_field)


class Text(Options):
    id: str | None = Field(None, description="Comes back in the record.")
    text: str | None = Field(None, description="The document.")
    sentences: list[str] | None = Field(None, description="Or your own sentences, which are never split or joined.")


class Sentence(BaseModel):
    rank: int = Field(description="From 1.")
    index: int = Field(description="Its place in the document, from 0.")
    text: str = Field(description="The source from `start` to `end`, with each run of white space made one space.")
    start: int = Field(description="In characters.")
    end: int = Field(description="In characters.")
    paragraph: int = Field(description="From 0.")
    score: float = Field(description="Its importance.")
    topic: int = Field(description="From 0.")
    page: int | None = Field(None, description="In a PDF, from 1.")
    time: float | None = Field(None, description="In captions, in seconds.")
    kind: Kind = Field(description="`prose`, `heading`, `item`, `caption`, `quote`, `code` or `row`.")
    section: list[str] = Field(description="The headings above it, outermost first.")
    marker: str | None = Field(None, description="The number of its heading, item or clause.")
    speaker: str | None = Field(None, description="Who said it, or who sent the message.")
    relevance: float | None = Field(None, description="Under a question, from 0 to 1.")


class Record(BaseModel):
    id: str = Field(description="As given, or the file's name.")
    title: str | None = Field(None, description="Where the document has one.")
    language: str = Field(description="As given or detected.")
    query: str | None = Field(None, description="The question that this record answers.")
    matched: bool | None = Field(None, description="Whether anything in the document matches the question.")
    sentence_count: int = Field(description="Before any were left out.")
    sentences: list[Sentence] = Field(description="Those kept.")


class Error(BaseModel):
    id: str | None = Field(None, description="The document's, where one is at fault.")
    code: str = Field(description="Stable: a document's error code, or `bad-request`, `forbidden` or `busy`.")
    error: str = Field(description="One line for people.")


EXAMPLE = {
    "id": "ferry",
    "text": "The ferry resumed service on Monday. Fares rose by a tenth. Islanders were glad to have the ferry back.",
    "query": "How much did fares rise?",
    "n": 1,
}
_TEXT = Text.model_json_schema() | {"examples": [EXAMPLE]}
_FILE = {"type": "string", "format": "binary"}
_BODY = {
    "required": True,
    "content": {
        "application/json": {"schema": {"oneOf": [_TEXT, {"type": "array", "items": _TEXT}]}},
        "multipart/form-data": {
            "schema": {"type": "object", "properties": {"file": _FILE, "text": {"type": "string"}}}
        },
        "text/plain": {"schema": {"type": "string"}},
        "application/octet-stream": {"schema": _FILE},
    },
}
REQUEST = {
    "parameters": [
        {"name": name, "in": "query", "description": option["description"], "schema": option}
        for name, option in Options.model_json_schema()["properties"].items()
    ],
    "requestBody": _BODY,
}
RESPONSES: dict[int | str, dict[str, Any]] = {
    200: {
        "model": Record | list[Record | Error],
        "description": "The record. For several documents or questions, an array of records and errors, in order.",
    },
    400: {"model": Error, "description": "It is malformed or cut short, or its Host header is not this server's."},
    403: {"model": Error, "description": "It came from a page of another site."},
    408: {"model": Error, "description": "The body came too slowly."},
    413: {"model": Error, "description": "It is over the size limit."},
    415: {"model": Error, "description": "The file is in a format that cannot be read."},
    422: {"model": Error, "description": "The document cannot be ranked: it is empty, say, or in another language."},
    500: {"model": Error, "description": "The document crashed a reader or a stage, or a model cannot be loaded."},
    503: {"model": Error, "description": "The queue is full. Wait for the seconds in `Retry-After`."},
}
