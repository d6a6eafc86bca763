"""The parse stage for a Doc that the caller has already parsed. The Doc is only read."""

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span

from cnatar.settings import Settings
from cnatar.stages.parse import pronouns
from cnatar.stages.parse.outline import given_sentences, structured
from cnatar.stages.parse.parser import tokens_of
from cnatar.types.analysis import Analysis, Sentence, Tokens
from cnatar.types.document import Document


def from_doc(doc: Doc, nlp: Language, settings: Settings) -> tuple[Analysis, list[Span]]:
    """The Doc's analysis, and the span of each of its sentences."""
    spans = [span for span in doc.sents if span.text.strip()] if len(doc) else []
    document = Document("-", doc.text, sentences=tuple((span.start_char, span.end_char) for span in spans))
    document, blocks = structured(document)
    sentences = given_sentences(document, blocks)
    tokens = _tokens(doc, spans, sentences, _referents(doc, nlp) if settings.coref else {}) if spans else Tokens.none()
    return Analysis(document.id, settings.language or "en", settings, [document], sentences, tokens), spans


def _tokens(doc: Doc, spans: list[Span], sentences: list[Sentence], referents: dict[int, int]) -> Tokens:
    owner = np.maximum(np.searchsorted([span.start for span in spans], np.arange(len(doc)), side="right") - 1, 0)
    starts = np.zeros(len(doc), np.int64)
    for span, sentence in zip(spans, sentences, strict=True):
        cursor = 0
        for token in span:  # The sentence's text has its white space collapsed.
            starts[token.i] = cursor = sentence.text.find(form := " ".join(token.text.split()), cursor)
            cursor += len(form)
    return tokens_of(doc, owner, starts, referents)


def _referents(doc: Doc, nlp: Language) -> dict[int, int]:
    if Doc.has_extension("coref_chains") and (chains := doc._.coref_chains) is not None:
        heads = {token.i: chains.resolve(token) for token in doc if token.pos_ in ("PRON", "DET")}
        return {pronoun: head[0].i for pronoun, head in heads.items() if head and len(head) == 1}
    referents: dict[int, int] = {}
    sentences = list(doc.sents)
    for first in range(0, len(sentences), 200):  # coreferee writes on what it reads, so it reads copies.
        span = doc[sentences[first].start : sentences[first : first + 200][-1].end]
        referents |= {span.start + a: span.start + b for a, b in pronouns.resolve(span.as_doc(), nlp).items()}
    return referents
