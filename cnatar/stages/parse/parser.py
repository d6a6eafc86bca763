"""Sentences, dependency trees, lemmas and pronouns."""

import re
import threading
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import spacy
from spacy.attrs import HEAD, IDX, IS_SPACE, IS_STOP, SENT_START
from spacy.language import Language
from spacy.tokens import Doc

from cnatar.errors import SetupError
from cnatar.stages.parse import pronouns
from cnatar.stages.parse.abbreviations import lexicon
from cnatar.stages.parse.blocks import text_blocks
from cnatar.stages.parse.sentences import sentence_spans
from cnatar.system.quiet import quietly
from cnatar.types.analysis import Sentence, Tokens
from cnatar.types.arrays import Ints
from cnatar.types.document import Block, Document

CHUNK = 20_000  # Characters parsed at once: spaCy needs about 10 kB of memory for each.
LONGEST_TREE = 4_000  # Characters. A longer sentence stays one sentence, but is parsed in parts.
RUN_ON = 60  # Words without any punctuation, which can only be speech that was written down.
SPOKEN_SENTENCE = range(6, 31)  # The words of a unit cut from such a run.

_PART = re.compile(rf"\S.{{0,{LONGEST_TREE - 1}}}(?= |$)|\S{{1,{LONGEST_TREE}}}")
_PAUSE = re.compile(r"[,;:.!?]\s")


class Parser:
    """A spaCy pipeline with our own sentence boundaries. It may be shared between threads."""

    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp
        known = frozenset(form[:-1] for form in nlp.Defaults.tokenizer_exceptions if form.endswith("."))
        self._lexicon = lexicon(nlp.lang or "", known, frozenset(nlp.Defaults.stop_words))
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
        return cls(nlp)

    def sentences(self, document: Document) -> list[Sentence]:
        text = document.text
        if document.sentences is not None:
            return given_sentences(document)
        found: list[Sentence] = []
        for block in _blocks(document):
            paragraph = found[-1].paragraph + 1 if found else 0
            for span in sentence_spans(text, block, self._lexicon):
                for start, end in self._cut_run_on(text, *span):
                    found.append(Sentence(" ".join(text[start:end].split()), start, end, paragraph, block.kind))
        return found

    def tokens(self, texts: Sequence[str], *, coref: bool) -> Tokens:
        """Parse these sentences, keeping their boundaries."""
        parts = []
        for chunk in _chunks(texts):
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
        return Tokens.join(parts, [0] * len(parts))

    def _cut_run_on(self, text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Cut unpunctuated speech where the parser hears a clause begin, into units of sentence size."""
        passage = text[start:end]
        words = [word.span() for word in re.finditer(r"\S+", passage)] if len(passage) > 2 * RUN_ON else []
        if len(words) < RUN_ON or len(_PAUSE.findall(passage)) > len(words) / RUN_ON:
            yield start, end
            return
        strength = np.zeros(len(words) + 1)
        for first in range(0, len(words), 400):
            forms = [passage[a:b][:100] for a, b in words[first : first + 400]]
            with self._lock:
                doc = self.nlp(" ".join(forms))
            place = {int(offset): first + i for i, offset in enumerate(np.cumsum([0, *(len(f) + 1 for f in forms)]))}
            for token in doc:
                if token.pos_ in ("VERB", "AUX") and token.left_edge != token and token.left_edge.idx in place:
                    clause = {"ROOT": 3, "ccomp": 2, "conj": 2, "parataxis": 2, "advcl": 1}.get(token.dep_, 0)
                    strength[place[token.left_edge.idx]] = max(clause, strength[place[token.left_edge.idx]])
        strength[1:-1] += [passage[a[1] : b[0]].count("\n") > 0 for a, b in pairwise(words)]
        first = 0
        while first < len(words):
            latest = min(first + SPOKEN_SENTENCE.stop, len(words) - SPOKEN_SENTENCE.start + 1)
            options = range(first + SPOKEN_SENTENCE.start, latest)
            last = max(options, key=lambda cut: (min(strength[cut], 2), -abs(cut - first - 14)), default=len(words))
            if len(words) - first < SPOKEN_SENTENCE.stop and not strength[last]:
                last = len(words)
            yield start + words[first][0], start + words[last - 1][1]
            first = last


def tokens_of(doc: Doc, sentence: Ints, start: Ints, referents: dict[int, int]) -> Tokens:
    """A parsed Doc as columns, given each token's sentence and its offset in that sentence's text."""
    places = np.arange(len(doc))
    referent = places.copy()
    referent[list(referents)] = list(referents.values())
    worded = np.array([any(map(str.isalnum, token.text)) for token in doc], bool)
    content = worded & (doc.to_array(IS_STOP) == 0) & (doc.to_array(IS_SPACE) == 0)
    lemmas = [(token.lemma_ or token.text).lower() for token in doc]
    return Tokens(
        sentence=sentence,
        start=start,
        end=start + np.array([len(token) for token in doc], np.int64),
        head=places + doc.to_array(HEAD).astype(np.int64),
        referent=referent,
        content=content[referent],
        lemma=[lemmas[place] for place in referent.tolist()],
        pos=[token.pos_ for token in doc],
        dep=[token.dep_ for token in doc],
        morph=[str(token.morph) for token in doc],
    )


def given_sentences(document: Document) -> list[Sentence]:
    """The caller's own sentences, each in the block where it ends."""
    blocks = _blocks(document) or [Block(0, len(document.text))]
    starts = [block.start for block in blocks]
    sentences = []
    for start, end in document.sentences or ():
        paragraph = max(0, bisect_right(starts, max(start, end - 1)) - 1)
        text = " ".join(document.text[start:end].split())
        block = blocks[paragraph]
        # A mail that was flattened into one line may open with a quotation and go on in the author's own words.
        kind = "prose" if block.kind == "quote" and start > block.start else block.kind
        sentences.append(Sentence(text, start, end, paragraph, kind))
    return sentences


def _blocks(document: Document) -> Sequence[Block]:
    return text_blocks(document.text) if document.blocks is None else document.blocks


def _chunks(texts: Sequence[str]) -> Iterator[list[tuple[int, int, str]]]:
    """Runs of (sentence, offset in it, text) to parse together. There is always one, if only of nothing."""
    chunk: list[tuple[int, int, str]] = []
    size = 0
    for owner, text in enumerate(texts):
        for part in _PART.finditer(text):
            if size > CHUNK:
                yield chunk
                chunk, size = [], 0
            chunk.append((owner, part.start(), part[0]))
            size += len(part[0])
    yield chunk or [(0, 0, "")]
