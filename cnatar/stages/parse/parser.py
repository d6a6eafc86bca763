"""Dependency trees, lemmas and pronouns."""

import re
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import spacy
from spacy.attrs import DEP, HEAD, IDX, IS_STOP, LEMMA, LENGTH, MORPH, ORTH, POS, SENT_START
from spacy.language import Language
from spacy.tokens import Doc

from cnatar.errors import SetupError
from cnatar.stages.parse import pronouns
from cnatar.stages.parse.speedups import speed_up
from cnatar.system import progress
from cnatar.system.quiet import quietly
from cnatar.types.analysis import Tokens
from cnatar.types.arrays import Ints

CHUNK = 20_000  # Characters parsed at once: spaCy needs about 10 kB of memory for each.
CHUNK_WORDS = 5_000  # More than that much prose has. It bounds the memory that a text of very short words takes.
JAPANESE_CHUNK = 6_000  # Its tokenizer takes 49,149 bytes at most, and a chunk may end in a whole tree.
LONGEST_TREE = 4_000  # Characters. A longer sentence stays one sentence, but is parsed in parts.

_PART = re.compile(rf"\S.{{0,{LONGEST_TREE - 1}}}(?= |$)|\S{{1,{LONGEST_TREE}}}")
_CLAUSES = {"ROOT": 2, "ccomp": 2, "conj": 2, "parataxis": 2, "advcl": 1}


class Parser:
    """A spaCy pipeline with our own sentence boundaries. It may be shared between threads."""

    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp
        self._lock = threading.Lock()

    @classmethod
    def load(cls, pipeline: str | Path) -> "Parser":
        try:
            with quietly():
                nlp = spacy.load(pipeline, exclude=["ner", "senter"])
        except (OSError, ImportError, ValueError) as error:
            cause = str(error).strip().splitlines()[0]
            raise SetupError(f"cannot load the spaCy pipeline {pipeline}: {cause}") from error
        if not nlp.has_pipe("parser"):
            raise SetupError(f"the spaCy pipeline {pipeline} has no dependency parser; name one that has")
        speed_up(nlp)
        return cls(nlp)

    def tokens(self, texts: Sequence[str], *, coref: bool) -> Tokens:
        """Parse these sentences, keeping their boundaries."""
        parts = []
        for chunk in _chunks(texts, JAPANESE_CHUNK if self.nlp.lang == "ja" else CHUNK):
            owners, offsets, passages = (np.array(column, dtype=object) for column in zip(*chunk, strict=True))
            origins = np.cumsum([0, *(len(passage) + 1 for passage in passages[:-1])])
            with self._lock:
                doc = self.nlp.make_doc(" ".join(passages))
                part = np.searchsorted(origins, doc.to_array(IDX).astype(np.int64), side="right") - 1
                doc.from_array([SENT_START], np.where(np.diff(part, prepend=-1), 1, -1).astype(np.uint64))  # type: ignore[arg-type]
                doc = self.nlp(doc)
                referents = pronouns.resolve(doc, self.nlp) if coref else {}
                starts = doc.to_array(IDX).astype(np.int64) - origins[part] + offsets.astype(np.int64)[part]
                parts.append(tokens_of(doc, owners.astype(np.int64)[part], starts, referents))
            progress.report("parse", chunk[-1][0] + 1, len(texts))
        return Tokens.join(parts, [0] * len(parts))

    def clause_starts(self, words: Sequence[str]) -> list[int]:
        """How surely the parser hears a clause begin at each word of unpunctuated speech."""
        strength = [0] * len(words)
        for first in range(0, len(words), 400):
            forms = [word[:28] for word in words[first : first + 400]]
            with self._lock:
                doc = self.nlp(" ".join(forms))
            place = {int(offset): first + i for i, offset in enumerate(np.cumsum([0, *(len(f) + 1 for f in forms)]))}
            for token in doc:
                if token.pos_ in ("VERB", "AUX") and token.left_edge != token and token.left_edge.idx in place:
                    word = place[token.left_edge.idx]
                    strength[word] = max(_CLAUSES.get(token.dep_, 0), strength[word])
        return strength


def tokens_of(doc: Doc, sentence: Ints, start: Ints, referents: dict[int, int]) -> Tokens:
    """A parsed Doc as columns, given each token's sentence and its offset in that sentence's text."""
    places = np.arange(len(doc))
    referent = places.copy()
    referent[list(referents)] = list(referents.values())

    def named(attribute: int) -> list[str]:
        keys = doc.to_array(attribute).tolist()
        names = {key: doc.vocab.strings[key] for key in set(keys)}
        return [names[key] for key in keys]

    forms = named(ORTH)
    content = np.array([any(map(str.isalnum, form)) for form in forms], bool) & (doc.to_array(IS_STOP) == 0)
    lemmas = [(lemma or form).lower() for lemma, form in zip(named(LEMMA), forms, strict=True)]
    return Tokens(
        sentence=sentence,
        start=start,
        end=start + doc.to_array(LENGTH).astype(np.int64),
        head=places + doc.to_array(HEAD).astype(np.int64),
        referent=referent,
        content=content[referent],
        lemma=[lemmas[place] for place in referent.tolist()],
        pos=named(POS),
        dep=named(DEP),
        morph=["" if morph == "_" else morph for morph in named(MORPH)],
    )


def _chunks(texts: Sequence[str], limit: int) -> Iterator[list[tuple[int, int, str]]]:
    """Runs of (sentence, offset in it, text) to parse together. There is always one, if only of nothing."""
    chunk: list[tuple[int, int, str]] = []
    size = words = 0
    for owner, text in enumerate(texts):
        for part in _PART.finditer(text):
            if size > limit or words > CHUNK_WORDS:
                yield chunk
                chunk, size, words = [], 0, 0
            chunk.append((owner, part.start(), part[0]))
            size, words = size + len(part[0]), words + part[0].count(" ") + 1
    yield chunk or [(0, 0, "")]
