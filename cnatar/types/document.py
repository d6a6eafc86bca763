"""What a reader gives the pipeline: a text, and whatever structure its format recorded."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NoReturn, Self, TypeVar

from cnatar.errors import CnatarError, Code, DocumentError

MAX_CHARACTERS = 5_000_000

Result = TypeVar("Result")
Kind = Literal["prose", "heading", "item", "caption", "quote", "code", "row"]


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, heading, item, caption, quoted reply, code block or table row. No sentence crosses its edges."""

    start: int
    end: int
    kind: Kind = "prose"
    level: int = 0
    """A heading's level or an item's depth, from 1. It is 0 where that is unknown."""
    marker: str = ""
    """The number of a heading, item or clause, such as "7.2" or "(a)". It lies outside the block."""
    speaker: str | None = None
    furniture: bool = False
    """It is no part of what the author has to say: a signature, say, or a line of the contents."""


@dataclass(frozen=True)
class Document:
    """A text to rank. Every offset counts characters of `text`."""

    id: str
    text: str
    blocks: tuple[Block, ...] | None = None
    """None for plain text, whose blocks are inferred from its lines."""
    sentences: tuple[tuple[int, int], ...] | None = None
    """The caller's own sentences, which are never split, joined or dropped."""
    pages: tuple[tuple[int, int], ...] = ()
    """(offset, page number from 1) wherever a page begins."""
    times: tuple[tuple[int, float], ...] = ()
    """(offset, seconds) wherever a caption cue begins."""
    meta: Mapping[str, Any] = field(default_factory=dict)
    """A row's other fields."""
    notes: tuple[str, ...] = ()
    """What the user should hear although the document could be read, such as pages without text."""
    title: str | None = None
    pdf: bytes | None = field(default=None, repr=False, compare=False)
    """The file itself, kept only where it is to be highlighted."""

    def __post_init__(self) -> None:
        if len(self.text) > MAX_CHARACTERS:
            raise DocumentError(
                "too-large", f"{len(self.text):,} characters is over the limit of {MAX_CHARACTERS:,}; split the text"
            )

    @classmethod
    def from_sentences(cls, id: str, sentences: Iterable[str], **fields: Any) -> Self:
        """A document whose text is the given sentences, joined by newlines."""
        sentences = list(sentences)
        spans, start = [], 0
        for sentence in sentences:
            spans.append((start, start + len(sentence)))
            start += len(sentence) + 1
        return cls(id, "\n".join(sentences), sentences=tuple(spans), **fields)


@dataclass(frozen=True)
class Failure:
    """A document that could not be read or ranked. It keeps its place in a stream of results."""

    id: str
    code: Code
    error: str

    @classmethod
    def of(cls, id: str, error: DocumentError) -> Self:
        return cls(id, error.code, error.message)

    @classmethod
    def or_result(cls, id: str, work: Callable[[], Result]) -> Result | Self:
        """Do one document's work. Only what would stop every other document too is raised."""
        try:
            return work()
        except DocumentError as error:
            return cls.of(id, error)
        except (CnatarError, OSError):
            raise
        except Exception as error:
            return cls(id, "crashed", " ".join(f"{type(error).__name__}: {error}".split()))

    def throw(self) -> NoReturn:
        raise DocumentError(self.code, f"{self.id}: {self.error}")

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.id, "sentences": [], "code": self.code, "error": self.error}
