"""Open documents: read and encoded once, and held in memory for further questions."""

import re
import secrets
from collections import Counter, OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from cnatar.pipeline import Prepared, Ranker
from cnatar.server import advice
from cnatar.server.gate import Limits
from cnatar.server.jobs import Job
from cnatar.server.upload import UNNAMED, Part, Upload, within_limits
from cnatar.types.analysis import merge
from cnatar.types.document import Document, Failure
from cnatar.types.ranking import Ranking

PASTED = "Pasted text"
_LINKS = re.compile(r"(?:\s*(?:https?://|www\.)\S+(?!\S))+\s*", re.IGNORECASE)
_READ, _ENCODED = 0.1, 0.9  # How much of the work is done by then.


@dataclass
class OpenDocument:
    """One document, or several as a collection."""

    prepared: Prepared
    failed: Sequence[Failure]
    pdf: bytes | None = None
    """The file, if it is a PDF, to highlight."""
    _last: Ranking | None = field(default=None, repr=False)

    @property
    def characters(self) -> int:
        return sum(len(document.text) for document in self.prepared.analysis.documents)

    def rank(self, question: str | None) -> Ranking:
        """The last ranking is kept, for a reload."""
        last = self._last
        if last is None or last.query != question:
            self._last = last = self.prepared.rank(query=question)
        return last


class Shelf:
    """The open documents, each under a key that cannot be guessed. Past the cap, the longest unused is closed."""

    def __init__(self, limits: Limits) -> None:
        self._limits, self._open = limits, OrderedDict[str, OpenDocument]()

    def add(self, document: OpenDocument) -> str:
        self._open[key := secrets.token_urlsafe(16)] = document
        while len(self._open) > 1 and (
            len(self._open) > self._limits.open_documents
            or sum(held.characters for held in self._open.values()) > self._limits.open_characters
        ):
            self._open.popitem(last=False)
        return key

    def get(self, key: str) -> OpenDocument | None:
        if key in self._open:
            self._open.move_to_end(key)
        return self._open.get(key)

    def close(self, key: str) -> None:
        self._open.pop(key, None)


def open_document(ranker: Ranker, upload: Upload, job: Job) -> OpenDocument | list[Failure]:
    """All that the form holds, less what fails; or the failures, if that is everything."""
    parts = upload.parts(PASTED if upload.files else UNNAMED)
    items = [item for item, _ in within_limits(_read(upload, parts, job))]
    total = sum(len(item.text) for item in items if isinstance(item, Document)) or 1
    results, done = list[Prepared | Failure](), _READ
    for item in items:
        if isinstance(item, Document):
            start, done = done, done + (_ENCODED - _READ) * len(item.text) / total
            job.begin(f"Working through {_named(item.id)}", start, done)
        results.append(item if isinstance(item, Failure) else _prepare(ranker, item))
    results = _of_one_language(results)
    failed = [Failure(r.id, r.code, advice.for_browser(r.error)) for r in results if isinstance(r, Failure)]
    if not (ready := [result for result in results if isinstance(result, Prepared)]):
        return failed
    job.begin("Ranking the sentences", _ENCODED, _ENCODED)
    if len(ready) > 1:
        return OpenDocument(Prepared(ranker, merge([prepared.analysis for prepared in ready])), failed)
    own = [part.data for part in parts if part.name == ready[0].analysis.id and part.data.startswith(b"%PDF-")]
    return OpenDocument(ready[0], failed, own[0] if len(own) == 1 else None)


def _read(upload: Upload, parts: Sequence[Part], job: Job) -> Iterator[tuple[Document | Failure, Part]]:
    for place, part in enumerate(parts):
        job.begin(f"Reading {_named(part.name)}", _READ * place / len(parts), _READ)
        if place == len(upload.files) and _LINKS.fullmatch(upload.fields.get("text", "")):
            remedy = "open it yourself, and paste its text or choose the saved page"
            yield Failure(part.name, "unreadable", f"this is a link, and cnatar fetches nothing; {remedy}"), part
        else:
            yield from ((item, part) for item in part.read(upload.fields.get(f"column-{place}")))


def _prepare(ranker: Ranker, document: Document) -> Prepared | Failure:
    result = Failure.or_result(document.id, partial(ranker.prepare, document))
    if isinstance(result, Failure) or result.analysis.sentences:
        return result
    return Failure(document.id, "empty", "there is no text; paste some, or choose a file that has some")


def _of_one_language(results: list[Prepared | Failure]) -> list[Prepared | Failure]:
    """A collection has one language: that of most of its sentences."""
    sizes = Counter[str]()
    for result in results:
        if isinstance(result, Prepared):
            sizes[result.analysis.language] += len(result.analysis.sentences)
    main, problem = max(sizes, key=sizes.__getitem__, default=""), "it is in another language than the rest"
    return [
        Failure(result.analysis.id, "unsupported-language", f"{problem}; rank it alone")
        if isinstance(result, Prepared) and result.analysis.language != main
        else result
        for result in results
    ]


def _named(id: str) -> str:
    return "the text" if id in (UNNAMED, PASTED) else id
