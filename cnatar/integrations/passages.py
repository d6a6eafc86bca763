"""Retrieved passages, cut to one budget. The frameworks' classes differ only in what holds a passage."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from cnatar.errors import UsageError
from cnatar.pipeline import Ranker
from cnatar.types.document import Document
from cnatar.types.ranking import Count, Length, RankedSentence, Ranking

TOKENS = 500
# A match owes nothing to the parse, and no caller here sees keywords or topics.
_QUICK: dict[str, Any] = {"parser": "tokenizer", "syntax": "window", "explain": False, "topics": False}


@dataclass(frozen=True)
class Extract:
    """What is kept of one passage."""

    place: int
    text: str
    metadata: dict[str, Any]
    relevance: float | None


class Compressor(BaseModel):
    """A budget of `tokens` or of `words` for all the passages together, with a blank line between each two."""

    model_config = ConfigDict(arbitrary_types_allowed=True, extra="forbid")

    tokens: int | None = Field(default=None, ge=0)
    words: int | None = Field(default=None, ge=0)
    tokenizer: str | None = None
    """A hub name or a tokenizer.json."""
    count: Count | None = Field(default=None, exclude=True)
    """Or any function from a text to its number of tokens."""
    preset: str = "standard"
    options: dict[str, Any] = Field(default_factory=dict)
    """The keywords of `Ranker.load`."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        self._length(), self._ranker()
        return self

    def extracts(self, passages: Sequence[str], query: str | None) -> list[Extract]:
        """The passage with the best match comes first, and one of which nothing is kept is left out."""
        documents = [Document(str(place), text) for place, text in enumerate(passages) if any(map(str.isalnum, text))]
        if not documents:
            return []
        ranker = self._ranker()
        # A passage alone is too short to tell its language by.
        ranker = ranker.but(language=ranker.language_of(Document("", "\n\n".join(d.text for d in documents))))
        ranking = ranker.rank_merged(documents, query=query)
        return _extracts(self._length().cut(ranking, printed=lambda kept: "\n\n".join(e.text for e in _extracts(kept))))

    def _length(self) -> Length:
        if self.tokens is not None and self.words is not None:
            raise UsageError("give a budget of tokens or of words, not both")
        tokens = TOKENS if self.tokens is None and self.words is None else self.tokens
        return Length(words=self.words, tokens=tokens, tokenizer=self.tokenizer, count=self.count)

    def _ranker(self) -> Ranker:
        return Ranker.load(self.preset, **_QUICK | self.options)


def _extracts(kept: Ranking) -> list[Extract]:
    passages: dict[int, list[RankedSentence]] = {}
    for sentence in kept:
        passages.setdefault(sentence.document, []).append(sentence)
    extracts = []
    for document, sentences in passages.items():
        sentences.sort(key=lambda sentence: sentence.index)
        metadata: dict[str, Any] = {"cnatar_spans": [[sentence.start, sentence.end] for sentence in sentences]}
        relevance = None if kept.query is None else max(sentence.relevance or 0.0 for sentence in sentences)
        if relevance is not None:
            metadata |= {"cnatar_relevance": relevance, "cnatar_matched": kept.matched}
        text = str(replace(kept, sentences=sentences))
        extracts.append(Extract(int(kept.documents[document].id), text, metadata, relevance))
    return extracts
