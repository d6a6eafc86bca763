"""Our own format: `{"id", "text", "references"}`, with `"sentences"` and `"judges"` or with `"reviews"`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from cnatar.errors import DocumentError
from cnatar.evaluation.examples import Example
from cnatar.evaluation.scorecard import Skipped
from cnatar.opinions.reading import review_text
from cnatar.readers import rows, streams
from cnatar.types.document import Document

_FIELDS = ("id", "text", "sentences", "references", "judges", "reviews")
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
    return {**record, "judges": example.judges} if example.judges else record


def _example(id: str, row: rows.Row, number: int) -> Example:
    text, references = row.get("text") or "", row.get("references") or []
    if not isinstance(text, str):
        raise DocumentError("unreadable", '"text" is not a string')
    text, sentences = rows.encodable(text), _strings(row.get("sentences") or [], "sentences")
    reviews = tuple(review_text(review, number) for review in _listed(row.get("reviews") or []))
    if not text.strip() and not sentences and not reviews:
        raise DocumentError("empty", 'it has neither "text" nor "sentences" nor "reviews"')
    references = _strings(_listed(references), "references")
    example = Example(
        located(id, text, sentences) if sentences else Document(id, text),
        tuple(reference for reference in references if any(map(str.isalnum, reference))),
        _judges(row.get("judges") or [], len(sentences)),
        reviews,
    )
    if not example.references and not example.judges:
        raise DocumentError("unreadable", 'it has no reference: give "references" or "judges"')
    return example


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
