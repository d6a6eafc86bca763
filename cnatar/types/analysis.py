"""What the stages know of a document. Each stage returns a copy with its own fields filled."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

from cnatar.errors import DocumentError
from cnatar.settings import Settings
from cnatar.types.arrays import Bools, Floats, Ints, among
from cnatar.types.document import Document, Kind
from cnatar.types.query import Query
from cnatar.types.words import count_words


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    start: int
    end: int
    paragraph: int
    kind: Kind = "prose"
    document: int = 0
    section: tuple[str, ...] = ()
    """The headings above it, outermost first, each with its number. A heading's own is the last; the title is none."""
    level: int = 0
    marker: str = ""
    speaker: str | None = None
    furniture: bool = False
    """These four are its block's."""
    lead_in: int | None = None
    """For an item, code block or row: the paragraph, counted in its document, whose last sentence leads into it."""


@dataclass(frozen=True)
class Tokens:
    """The parse, as columns with one entry a token."""

    sentence: Ints
    start: Ints
    """The offset in its sentence's text."""
    end: Ints
    head: Ints
    """Its parent in the dependency tree. A root is its own."""
    referent: Ints
    """The head word of a resolved pronoun's antecedent. Every other token is its own."""
    content: Bools
    """It has a letter or digit and is no stop word, or it is a pronoun that stands for such a token."""
    lemma: Sequence[str]
    """In lower case. A resolved pronoun has its referent's."""
    pos: Sequence[str]
    dep: Sequence[str]
    morph: Sequence[str]

    @cached_property
    def parsed(self) -> bool:
        """Whether there are trees. The tokenizer finds none."""
        return any(self.dep)

    def inflected(self, *features: str) -> Bools:
        """Whether each token has all these features, such as "Tense=Past"."""
        return among(self.morph, *(morph for morph in set(self.morph) if all(one in morph for one in features)))

    def governs(self, marked: Bools) -> Bools:
        """Whether each token is the head of a marked one."""
        return np.bincount(self.head[marked & (self.head != np.arange(len(marked)))], minlength=len(marked)) > 0

    @staticmethod
    def none() -> "Tokens":
        empty = np.zeros(0, np.int64)
        return Tokens(empty, empty, empty, empty, empty, np.zeros(0, bool), [], [], [], [])

    @staticmethod
    def join(parts: Sequence["Tokens"], sentence_shifts: Sequence[int]) -> "Tokens":
        shifts = np.cumsum([0, *(len(part.sentence) for part in parts[:-1])]).tolist()
        parts = [
            replace(part, sentence=part.sentence + by, head=part.head + shift, referent=part.referent + shift)
            for part, by, shift in zip(parts, sentence_shifts, shifts, strict=True)
        ]
        columns: dict[str, Any] = {}
        for column in fields(Tokens):
            values = [getattr(part, column.name) for part in parts]
            columns[column.name] = np.concatenate(values) if isinstance(values[0], np.ndarray) else [*chain(*values)]
        return Tokens(**columns)


@dataclass(frozen=True)
class Nodes:
    """The occurrences of content words, in order."""

    token: Ints
    sentence: Ints
    lemma: Ints
    """Numbered in order of first use."""
    names: Sequence[str]


@dataclass(frozen=True)
class Priors:
    """What is believed before the network is heard. Each has an entry a sentence, unless it says otherwise."""

    statement: Bools
    """It is neither furniture nor a heading or caption."""
    furniture: Bools
    depth: Ints
    """How far it lies from where its document keeps what matters."""
    section: Ints
    """The number of its main section."""
    lead_in: Ints
    """If it begins an item: the unfinished sentence that leads into its list. Otherwise -1."""
    dependent: Bools
    """It is an item that would mislead without that lead-in."""
    location: Floats
    """The weight of its votes, by its place and what it does, with a mean of 1."""
    topicality: Floats
    """How close it is to the document's gist."""
    fitness: Floats
    """How well it would read in a summary."""
    clarity: Floats
    """How well it would read with nothing before it."""
    restart: Floats
    """(nodes,): where PageRank starts again, summing to 1."""
    vote_weight: Floats
    """(tokens,): by each word's role."""


def _nothing() -> Any:
    return np.zeros((0, 0), np.float32)


@dataclass(frozen=True)
class Analysis:
    # parse
    id: str
    language: str
    settings: Settings
    documents: Sequence[Document]
    sentences: Sequence[Sentence]
    tokens: Tokens
    unranked: Sequence[Sentence] = ()
    """Code blocks and table rows, which only a question can choose. They are not parsed, and keep their white space."""
    # embed
    word_vectors: Floats = field(default_factory=_nothing)
    """(nodes, d), of unit length, in half precision."""
    sentence_vectors: Floats = field(default_factory=_nothing)
    """(sentences, d), of unit length."""
    pair_scores: Floats = field(default_factory=_nothing)
    """(sentences, sentences), under `similarity="pairwise"` only."""
    query: Query | None = None
    merged: bool = False
    # network
    semantic: sparse.csr_array = field(default_factory=lambda: sparse.csr_array((0, 0)))
    """(nodes, nodes), symmetric: the cosine of each semantic edge."""
    syntactic: sparse.csr_array = field(default_factory=lambda: sparse.csr_array((0, 0)))
    """(nodes, nodes), symmetric: 1 for each syntactic edge."""
    # score
    word_scores: Floats = field(default_factory=_nothing)
    scores: Floats = field(default_factory=_nothing)
    """(sentences,), summing to 1."""
    merits: Floats = field(default_factory=_nothing)
    """(sentences,): what each one says, however well it reads. Its score is this times its fitness."""
    priors: Priors | None = None
    # cluster
    topics: Ints = field(default_factory=_nothing)

    def adding(self, **results: Any) -> "Analysis":
        """A copy with a later stage's results. What has been derived from the parse is kept."""
        analysis = replace(self, **results)
        if results.keys().isdisjoint({"sentences", "tokens"}):
            vars(analysis).update(vars(self) | results)
        return analysis

    def having(self, marked: Bools) -> Bools:
        """Whether each sentence has a marked token."""
        return np.bincount(self.tokens.sentence[marked], minlength=len(self.sentences)) > 0

    @cached_property
    def nodes(self) -> Nodes:
        token = np.flatnonzero(self.tokens.content)
        numbers: dict[str, int] = {}
        lemma = [numbers.setdefault(self.tokens.lemma[place], len(numbers)) for place in token.tolist()]
        return Nodes(token, self.tokens.sentence[token], np.array(lemma, np.int64), list(numbers))

    @cached_property
    def lengths(self) -> Ints:
        """Each sentence's words, as a budget counts them."""
        return np.array([count_words(sentence.text) for sentence in self.sentences], np.int64)

    @cached_property
    def repeats(self) -> Bools:
        """Whether each sentence repeats an earlier one word for word."""
        first: dict[str, int] = {}
        return np.array([first.setdefault(s.text, place) != place for place, s in enumerate(self.sentences)], bool)

    @cached_property
    def sources(self) -> Ints:
        """Each sentence's document."""
        return np.array([sentence.document for sentence in self.sentences], np.int64)


def merge(analyses: Sequence[Analysis]) -> Analysis:
    """Several embedded documents as one collection."""
    if not (worded := [analysis for analysis in analyses if analysis.sentences]):
        raise DocumentError("empty", "there is no text to merge")
    if len(languages := sorted({analysis.language for analysis in worded})) > 1:
        raise DocumentError(
            "unsupported-language", f"cannot merge {' and '.join(languages)} documents; merge each language alone"
        )
    return replace(
        worded[0],
        id="merged",
        documents=[analysis.documents[0] for analysis in worded],
        sentences=[replace(s, document=place) for place, analysis in enumerate(worded) for s in analysis.sentences],
        unranked=[replace(s, document=place) for place, analysis in enumerate(worded) for s in analysis.unranked],
        tokens=Tokens.join(
            [a.tokens for a in worded], np.cumsum([0, *(len(a.sentences) for a in worded[:-1])]).tolist()
        ),
        word_vectors=np.concatenate([analysis.word_vectors for analysis in worded]),
        sentence_vectors=np.concatenate([analysis.sentence_vectors for analysis in worded]),
        merged=True,
    )
