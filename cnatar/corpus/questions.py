"""The questions to ask of a document: those of the command line, or its row's own."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cnatar.errors import DocumentError, UsageError
from cnatar.types.document import Document

USUAL_FIELD = "query"


@dataclass(frozen=True)
class Questions:
    given: tuple[str, ...] = ()
    field: str | None = None
    """A field that every row must have. None takes `query` from the rows that have it, and "" takes none."""

    def __post_init__(self) -> None:
        if self.given and self.field:
            raise UsageError("give the questions by --query or by --query-field, not both")
        if not all(map(_has_words, self.given)):
            raise UsageError("the query has no words")

    @property
    def several(self) -> bool:
        """Whether an output must say which question it answers."""
        return len(self.given) > 1 or bool(self.field)

    def for_merged(self) -> "Questions":
        """A collection has no row to take a question from."""
        if self.field:
            raise UsageError("--merge gives one ranking, and --query-field one for each row; give --query")
        return Questions(self.given, "")

    def of(self, document: Document) -> Sequence[str | None]:
        """At least one. None stands for the ranking without a question."""
        if self.given or self.field == "":
            return self.given or [None]
        name = self.field or USUAL_FIELD
        own = _value(document, name)
        questions: list[Any] = own if isinstance(own, list) else [own]
        if questions and all(isinstance(question, str) and _has_words(question) for question in questions):
            return questions
        if self.field is None and not own:
            return [None]
        remedy = "--query-field names the field" if self.field else "give --query-field '' to rank without it"
        raise DocumentError("unreadable", f"the field {name!r} holds no question or list of questions; {remedy}")

    def unused(self, document: Document, *, merged: bool) -> str | None:
        """What to say of a row whose own question is not asked."""
        if self.field is None and (self.given or merged) and _value(document, USUAL_FIELD):
            return f"the rows' field {USUAL_FIELD!r} is not used with {'--query' if self.given else '--merge'}"
        return None


def _value(document: Document, name: str) -> object:
    alike = (value for key, value in document.meta.items() if key.casefold() == name.casefold())
    return document.meta[name] if name in document.meta else next(alike, None)


def _has_words(question: str) -> bool:
    return any(map(str.isalnum, question))
