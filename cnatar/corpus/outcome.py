"""All that a run keeps of one document. A worker makes it, so that the main process only has to write."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from cnatar.types.document import Failure
from cnatar.types.ranking import Ranking
from cnatar.writers import Style


@dataclass(frozen=True, slots=True)
class Outcome:
    id: str
    piece: str | bytes = ""
    """Its part of the output."""
    failure: Failure | None = None
    language: str = ""
    sentence_count: int = 0
    best: str = ""
    """For an index. It is never a sentence that a summary leaves out."""
    notes: tuple[str, ...] = ()
    """Lines for standard error."""

    @classmethod
    def of(
        cls, result: Sequence[Ranking] | Failure, style: Style, home: str | None = None, failed: Sequence[Failure] = ()
    ) -> Self:
        """From a document's rankings, one for each question. `home` and `failed` are as in `Style.piece`."""
        if not isinstance(result, Failure):
            rankings = result
            made = Failure.or_result(rankings[0].id, lambda: cls._ranked(rankings, style, home, failed))
            if not isinstance(made, Failure):
                return made
            result = made
        return cls(result.id, style.piece(result), result)

    @classmethod
    def _ranked(
        cls, rankings: Sequence[Ranking], style: Style, home: str | None, failed: Sequence[Failure]
    ) -> Self | Failure:
        first = rankings[0]
        if not first.sentence_count:  # The library ranks a document without words; the command line reports it.
            return Failure(first.id, "empty", "the document has no text")
        if len(rankings) > 1 and not style.with_query:  # A row has a list of questions that no option announced.
            if style.format == "tsv":
                return Failure(first.id, "unreadable", "the row has several questions; give --query-field query")
            style = replace(style, with_query=True)
        shown = [style.shown(ranking) for ranking in rankings]
        piece = style.piece(rankings, shown=shown, home=home, failed=failed)
        notes = tuple(dict.fromkeys(_notes(first, shown, style)))
        best = "".join(sentence.text for sentence in (shown[0] if style.summary else first).top(1))
        return cls(first.id, piece, None, first.language, first.sentence_count, best, notes)


def _notes(full: Ranking, shown: Sequence[Ranking], style: Style) -> Iterator[str]:
    for document in full.documents:
        yield from (f"{document.id}: {note}" for note in document.notes)
    if (per := style.length.per) and not any(getattr(sentence, per) for sentence in full):
        yield f"{full.id}: no {per}s were found, so the length applies to the whole document"
    for ranking in shown:
        if not ranking.sentences:
            words, tokens = style.length.words, style.length.tokens
            yield f"{ranking.id}: no sentence fits in {f'--words {words}' if words else f'--tokens {tokens}'}"
        elif ranking.matched is False:
            yield f'{ranking.id}: nothing matches the question "{ranking.query}"; these are only the nearest sentences'
