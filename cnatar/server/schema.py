"""What `POST /rank` takes and gives. These check the options, and make the OpenAPI description."""

from typing import Any, Literal

from pydantic import AliasChoices, BaseModel, Field

from cnatar.types.ranking import Length


class Options(BaseModel):
    n: int | None = Field(
        None, ge=1, validation_alias=AliasChoices("n", "sentences"), description="Keep the best n sentences."
    )
    percent: float | None = Field(None, gt=0, le=100, description="Keep this percentage of them, rounded up.")
    words: int | None = Field(None, ge=1, description="Keep the best sentences that fit in this many words.")
    order: Literal["rank", "document"] = Field("rank", description="`rank` or `document`: the order of the sentences.")
    query: str | None = Field(None, max_length=10_000, description="Rank by importance to this question.")
    language: str | None = Field(None, max_length=40, description="A code such as `de`. By default it is detected.")

    @property
    def length(self) -> Length:
        return Length(self.n, self.percent, self.words)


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
    score: float = Field(description="Its importance. A document's scores sum to 1.")
    topic: int = Field(description="From 0.")
    page: int | None = Field(None, description="In a PDF, from 1.")
    time: float | None = Field(None, description="In captions, in seconds.")


class Record(BaseModel):
    id: str = Field(description="As given, or the file's name.")
    language: str = Field(description="As given or detected.")
    sentence_count: int = Field(description="Before any were left out.")
    sentences: list[Sentence] = Field(description="Those kept.")


class Error(BaseModel):
    id: str | None = Field(None, description="The document's, where one is at fault.")
    code: str = Field(description="Stable: a document's error code, or `bad-request`, `forbidden` or `busy`.")
    error: str = Field(description="One line for people.")


_TEXT = Text.model_json_schema() | {"examples": [{"text": "The ferry resumed service. Fares rose.", "n": 1}]}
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
        "description": "The record. For several documents, an array of records and errors, in order.",
    },
    400: {"model": Error, "description": "The request is malformed, or its Host header is not this server's."},
    403: {"model": Error, "description": "It came from a page of another site."},
    408: {"model": Error, "description": "The body came too slowly."},
    413: {"model": Error, "description": "It is over the size limit."},
    415: {"model": Error, "description": "The file is in a format that cannot be read."},
    422: {"model": Error, "description": "The document cannot be ranked: it is empty, say, or in another language."},
    500: {"model": Error, "description": "The document crashed a reader or a stage, or a model cannot be loaded."},
    503: {"model": Error, "description": "The queue is full. Wait for the seconds in `Retry-After`."},
}
