"""Our own format: `{"id", "text", "references"}`, or with sentences and judges, marks, questions or reviews."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from cnatar.errors import DocumentError
from cnatar.evaluation.examples import Example, Question, Spans
from cnatar.evaluation.scorecard import Skipped
from cnatar.opinions.reading import review_text
from cnatar.readers import rows, streams
from cnatar.types.document import Document

_FIELDS = ("id", "text", "sentences", "references", "judges", "reviews", "marks", "questions")
_FARTHEST = 2000  # Characters between one sentence and the next. Any further, and it is another occurrence.


def records(path: Path, fields: Sequence[str]) -> Iterator[tuple[str, rows.Row | DocumentError]]:
    """Each line's id, and its object or what is wrong with it."""
    try:
        with streams.reading(), path.open("rb") as file:
            for number, row in enumerate(rows.parse(streams.unwrap(file)[0], "jsonl", fields), 1):
                id = None if isinstance(row, DocumentError) else row.get("id")
                yield f"{path}:{number}" if id in (None, "") else rows.encodable(str(id)).strip(), row
    except DocumentError as error:
        yield str(path), error


def read(path: Path) -> Iterator[Example | Skipped]:
    for number, (id, row) in enumerate(records(path, _FIELDS), 1):
        try:
            if isinstance(row, DocumentError):
                raise row
            yield _example(id, row, number)
        except DocumentError as error:
            yield Skipped(id, error.message)


def to_dict(example: Example, sentences: Sequence[str]) -> dict[str, Any]:
    record = {"id": example.id, "text": example.document.text, "sentences": sentences, "references": example.references}
    questions = [asdict(question) for question in example.questions]
    others = {"judges": example.judges, "marks": example.marks, "questions": questions}
    return record | {name: value for name, value in others.items() if value}


def _example(id: str, row: rows.Row, number: int) -> Example:
    text = row.get("text") or ""
    if not isinstance(text, str):
        raise DocumentError("unreadable", '"text" is not a string')
    text, sentences = rows.encodable(text), _strings(row.get("sentences") or [], "sentences")
    reviews = tuple(review_text(review, number) for review in _listed(row.get("reviews") or []))
    if not text.strip() and not sentences and not reviews:
        raise DocumentError("empty", 'it has neither "text" nor "sentences" nor "reviews"')
    marks = tuple(filter(None, (_spans(own, text, "marks") for own in _listed(row.get("marks") or []))))
    questions = tuple(_question(question, text) for question in _listed(row.get("questions") or []))
    document = Document(id, text)
    if sentences:
        document = _aligned(document, sentences) if marks or questions else located(id, text, sentences)
    judges = _judges(row.get("judges") or [], len(sentences))
    if not ((references := _references(row)) or judges or marks or questions):
        raise DocumentError("unreadable", 'it has no reference: give "references", "judges", "marks" or "questions"')
    return Example(document, references, judges, reviews, marks, questions)


def _references(record: Mapping[str, Any]) -> tuple[str, ...]:
    references = _strings(_listed(record.get("references") or []), "references")
    return tuple(reference for reference in references if any(map(str.isalnum, reference)))


def _question(record: Any, text: str) -> Question:
    if not (
        isinstance(record, dict) and isinstance(query := record.get("query"), str) and any(map(str.isalnum, query))
    ):
        raise DocumentError("unreadable", 'one of its "questions" has no "query"')
    question = Question(
        rows.encodable(query), _spans(record.get("evidence") or [], text, "evidence"), _references(record)
    )
    if not question.evidence and not question.references:
        raise DocumentError("unreadable", f'the question {query[:60]!r} has neither "evidence" nor "references"')
    return question


def _spans(spans: Any, text: str, name: str) -> Spans:
    """Those that hold more than white space."""
    for span in spans if isinstance(spans, list) else [None]:
        if not (isinstance(span, list) and [*map(type, span)] == [int, int] and 0 <= span[0] <= span[1] <= len(text)):
            raise DocumentError("unreadable", f'"{name}" needs lists of [start, end], from 0 to {len(text):,}')
    return tuple((start, end) for start, end in spans if text[start:end].strip())


def _aligned(document: Document, sentences: list[str]) -> Document:
    """Offsets are given, so the text has to stay as it is."""
    places = [place for place, character in enumerate(document.text) if not character.isspace()]
    solid, spans, cursor = "".join(document.text.split()), [], 0
    for number, sentence in enumerate("".join(sentence.split()) for sentence in sentences):
        if not sentence or (start := solid.find(sentence, cursor)) < 0:
            raise DocumentError("unreadable", f'sentence {number} is not in "text", to which the offsets refer')
        cursor = start + len(sentence)
        spans.append((places[start], places[cursor - 1] + 1))
    return replace(document, sentences=tuple(spans))


def located(id: str, text: str, sentences: list[str]) -> Document:
    """The sentences, with whatever stands between them in `text`, so that its paragraphs survive."""
    pieces: list[str] = []
    spans, size, cursor = [], 0, 0
    for sentence in sentences:
        start = text.find(sentence, cursor, cursor + len(sentence) + _FARTHEST)
        gap = text[cursor:start] if start >= 0 else "\n" if pieces else ""
        cursor = start + len(sentence) if start >= 0 else cursor
        pieces += [gap, sentence]
        size += len(gap) + len(sentence)
        spans.append((size - len(sentence), size))
    return Document(id, "".join(pieces), sentences=tuple(spans))


def _judges(judges: Any, count: int) -> tuple[tuple[float, ...], ...]:
    if not isinstance(judges, list) or not all(isinstance(row, list) for row in judges):
        raise DocumentError("unreadable", '"judges" is not a list with a row of utilities for each judge')
    for number, row in enumerate(judges, 1):
        if len(row) != count or not count:
            raise DocumentError("unreadable", f'judge {number} has {len(row)} utilities for {count} "sentences"')
        if not all(isinstance(utility, int | float) and 0 <= utility < 2**63 for utility in row):
            raise DocumentError("unreadable", f"judge {number} has a utility that is no number from 0 up")
    return tuple(tuple(map(float, row)) for row in judges)


def _listed(values: Any) -> list[Any]:
    return values if isinstance(values, list) else [values]


def _strings(values: Any, name: str) -> list[str]:
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise DocumentError("unreadable", f'"{name}" is not a list of strings')
    return list(map(rows.encodable, values))
