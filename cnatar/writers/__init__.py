"""Results to text. An output is a head, a piece for each document with a separator between, and a tail."""

from collections.abc import Callable
from dataclasses import dataclass, field

from cnatar.errors import UsageError
from cnatar.types.document import Failure
from cnatar.types.ranking import Length, Order, Ranking
from cnatar.writers import lines, records

SUFFIXES = {"text": ".txt", "table": ".table", "json": ".json", "jsonl": ".jsonl", "tsv": ".tsv", "html": ".html"}
_FRAMES = {"json": ("[\n", ",\n", "\n]\n"), "tsv": (lines.TSV_HEADER, "", ""), "table": ("", "\n", "")}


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

    def __post_init__(self) -> None:
        if (self.with_text or self.keep_fields) and not self.has_records:
            raise UsageError("--with-text and --keep-field add to a record; give --format json or jsonl")

    @property
    def has_records(self) -> bool:
        """Whether a failed document shows in the output."""
        return self.format in ("json", "jsonl")

    def piece(self, result: Ranking | Failure, *, home: str | None = None) -> str:
        """One document's part of the output. `home` is a page's link to its index."""
        shown = result if isinstance(result, Failure) else self.length.cut(result, self.order)
        if self.has_records:
            record = records.dumps(records.record(shown, with_text=self.with_text, keep_fields=self.keep_fields))
            return record + "\n" * (self.format == "jsonl")
        if isinstance(result, Failure) or isinstance(shown, Failure):
            return ""
        if self.format == "html":
            from cnatar.writers import html

            return html.page(result, None if self.length == Length() else shown, home=home)
        if self.format == "table":
            from cnatar.writers import table

            return table.render(shown, with_id=self.with_id, terminal=self.terminal)
        return lines.tsv(shown) if self.format == "tsv" else lines.text(shown, with_id=self.with_id)


class Writer:
    """Frames the pieces as they come. The head waits for the first, so a run that cannot start prints nothing."""

    def __init__(self, format: str, write: Callable[[str], object]) -> None:
        self._head, self._separator, self._tail = _FRAMES.get(format, ("", "", ""))
        self._is_page, self._write = format == "html", write
        self.count = 0

    def add(self, piece: str) -> None:
        if not piece:
            return
        if not self._is_page:
            self._write((self._separator if self.count else self._head) + piece)
        elif self.count:
            raise UsageError("a page shows one document; give --output-dir for a page a file, or --merge")
        else:
            self._tail = piece  # Held until it is known to be the only one.
        self.count += 1

    def finish(self) -> None:
        self._write(self._tail if self.count else self._head + self._tail.lstrip())
