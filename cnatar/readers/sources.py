"""What the Python API accepts as a document."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from cnatar.errors import DocumentError, UsageError
from cnatar.types.document import Document, Failure

Source = str | Path | Document


def documents(sources: Iterable[Source | Failure]) -> Iterator[Document | Failure]:
    """Each source's documents. A text's id is its place among the sources."""
    if isinstance(sources, Source):
        raise TypeError(f"expected several documents, not one {type(sources).__name__}; put it in a list")
    return (document for place, source in enumerate(sources) for document in _read(source, str(place)))


def one_document(source: Source | None, sentences: Iterable[str] | None) -> Document:
    if (source is None) == (sentences is None) or isinstance(sentences, str):
        raise TypeError("give either a text or a Path, or a list as `sentences=`")
    if source is None:
        return Document.from_sentences("-", sentences or ())
    first, *others = [*islice(_read(source, "-"), 2)] or [Document(str(source), "")]
    if others:
        raise UsageError(f"{source} holds several documents; use Ranker.rank_many")
    return first.throw() if isinstance(first, Failure) else first


def _read(source: Source | Failure, id: str) -> Iterator[Document | Failure]:
    if isinstance(source, Document | Failure):
        yield source
    elif isinstance(source, Path):
        from cnatar.readers import read_path

        yield from read_path(source)
    elif isinstance(source, str):
        try:
            document: Document | Failure = Document(id, source)
        except DocumentError as error:
            document = Failure.of(id, error)
        yield document
    else:
        raise TypeError(
            f"cannot rank a {type(source).__name__}; give a str or a Path, `sentences=` for one document's sentences, "
            "or use Ranker.rank_many for several documents"
        )
