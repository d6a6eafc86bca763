"""Results to text. An output is a head, a piece for each document with a separator between, and a tail."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from cnatar.errors import UsageError
from cnatar.types.document import Failure
from cnatar.types.ranking import Length, Order, Ranking
from cnatar.writers import lines, markdown, records
from cnatar.writers.digest import Part, digest

SUFFIXES = {
    "text": ".txt",
    "table": ".table",
    "json": ".json",
    "jsonl": ".jsonl",
    "tsv": ".tsv",
    "markdown": ".md",
    "html": ".html",
    "pdf": ".pdf",
}
_SEPARATORS = {"json": ",\n", "table": "\n", "markdown": "\n"}


@dataclass(frozen=True)
class Style:
    """What is shown of each ranking, and how."""

    format: str = "text"
    length: Length = field(default_factory=Length)
    order: Order = "rank"
    with_id: bool = False
    with_text: bool = False
    keep_fields: tuple[str, ...] = ()
    terminal: bool = False
    with_query: bool = False
    """Name the question, since there may be several."""
    summary: bool = False
    """A page holds only what `length` keeps, and not the rest in folds."""

    def __post_init__(self) -> None:
        if (self.with_text or self.keep_fields) and not self.has_records:
            raise UsageError("--with-text and --keep-field add to a record; give --format json or jsonl")

    @property
    def has_records(self) -> bool:
        """Whether a failed document shows in the output."""
        return self.format in ("json", "jsonl")

    def shown(self, ranking: Ranking) -> Ranking:
        """The cut. What goes into a prompt is counted as it is printed; the other formats keep what `text` would."""
        printed = partial(self._written, ranking) if self.format in ("text", "markdown") else lines.text
        return self.length.cut(ranking, self.order, printed)

    def piece(
        self,
        result: Ranking | Failure | Sequence[Ranking],
        *,
        shown: Sequence[Ranking] = (),
        home: str | None = None,
        failed: Sequence[Failure] = (),
    ) -> str | bytes:
        """One document's part of the output, from its full ranking or from one for each question.

        `shown` has their cuts, if those are made already. A page links to its index at `home`, and names the
        documents that `failed` to join a merged ranking.
        """
        if isinstance(result, Failure):
            return self._record(result) if self.has_records else ""
        rankings = [result] if isinstance(result, Ranking) else result
        cuts = list(zip(rankings, shown or map(self.shown, rankings), strict=True))
        if self.format == "html":
            return self._page(cuts, home, failed)
        if self.format == "pdf":
            from cnatar.writers import pdf

            [(ranking, cut)] = cuts
            return pdf.piece(ranking, None if self.length == Length() else cut)
        pieces = (self._written(*cut) for cut in cuts)
        return _SEPARATORS.get(self.format, "").join(filter(None, pieces))

    def _written(self, ranking: Ranking, shown: Ranking) -> str:
        question = shown.query if self.with_query else None
        if self.has_records:
            return self._record(shown)
        if self.format == "markdown":
            return markdown.render(self._digest(ranking, shown), question)
        if self.format == "tsv":
            return lines.tsv(shown, with_query=self.with_query)
        if self.format == "table":
            from cnatar.writers import table

            return table.render(shown, with_id=self.with_id, question=question, terminal=self.terminal)
        return lines.text(shown, with_id=self.with_id, question=question)

    def _record(self, shown: Ranking | Failure) -> str:
        record = records.record(shown, with_text=self.with_text, keep_fields=self.keep_fields)
        return records.dumps(record) + "\n" * (self.format == "jsonl")

    def _digest(self, ranking: Ranking, shown: Ranking) -> list[Part]:
        return digest(ranking, shown, with_id=self.with_id, by_speaker=self.length.per == "speaker")

    def _page(self, cuts: Sequence[tuple[Ranking, Ranking]], home: str | None, failed: Sequence[Failure]) -> str:
        from cnatar.writers import html

        if self.summary:
            return html.summary([(cut, self._digest(full, cut)) for full, cut in cuts], home=home, failed=failed)
        views = [(full, None if self.length == Length() else cut) for full, cut in cuts]
        return html.render("page.html", **html.page_values(views, home=home, failed=failed))


class Writer:
    """Frames the pieces as they come. The head waits for the first, so a run that cannot start prints nothing."""

    def __init__(self, format: str, write: Callable[[bytes], object], with_query: bool = False) -> None:
        frames = {"json": ("[\n", "\n]\n"), "tsv": (lines.tsv_header(with_query), "")}
        self._head, self._tail = (frame.encode() for frame in frames.get(format, ("", "")))
        self._separator, self._format, self._write = _SEPARATORS.get(format, "").encode(), format, write
        self.count = 0

    def add(self, piece: str | bytes) -> None:
        if not piece:
            return
        piece = piece.encode() if isinstance(piece, str) else piece
        if self._format not in ("html", "pdf"):
            self._write((self._separator if self.count else self._head) + piece)
        elif not self.count:
            self._tail = piece  # Held until it is known to be the only one.
        elif self._format == "pdf":
            raise UsageError("--format pdf gives one PDF for each; give --output-dir")
        else:
            raise UsageError("a page shows one document; give --output-dir for a page a file, or --merge")
        self.count += 1

    def finish(self) -> None:
        self._write(self._tail if self.count else self._head + self._tail.lstrip())
