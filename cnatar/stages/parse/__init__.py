"""Stage 1: a document's structure, and its sentences with their trees and lemmas."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

from cnatar import languages
from cnatar.settings import Settings
from cnatar.stages.parse.abbreviations import lexicon
from cnatar.stages.parse.inline_items import with_inline_items
from cnatar.stages.parse.outline import UNRANKED, given_sentences, sentences_of, structured
from cnatar.stages.parse.run_on import cut_run_on
from cnatar.stages.parse.sentences import sentence_spans
from cnatar.types.analysis import Analysis, Sentence, Tokens
from cnatar.types.document import Block, Document


class TextParser(Protocol):
    """A spaCy pipeline, or the tokenizer that stands in for one."""

    def tokens(self, texts: Sequence[str], *, coref: bool) -> Tokens: ...
    def clause_starts(self, words: Sequence[str]) -> list[int]: ...


def language_of(document: Document) -> str:
    """Code and tables are left out, since English keywords may outnumber the words of the prose."""
    prose = [document.text[block.start : block.end] for block in document.blocks or () if block.kind not in UNRANKED]
    return languages.detect(" ".join(prose) or document.text)


def parse(document: Document, language: str, settings: Settings, load_parser: Callable[[], TextParser]) -> Analysis:
    if not any(map(str.isalnum, document.text)):
        return Analysis(document.id, language, settings, [document], [], Tokens.none())
    parser = load_parser()
    document, blocks = structured(document)
    text, rules = document.text, lexicon(language)

    def split(block: Block) -> Iterator[tuple[int, int]]:
        for start, end in sentence_spans(text, block, rules):
            yield from cut_run_on(text, start, end, parser.clause_starts)

    unranked: list[Sentence] = []
    if document.sentences is None:
        sentences, unranked = sentences_of(document, list(with_inline_items(text, blocks)), split)
    else:
        sentences = given_sentences(document, blocks)
    texts = [sentence.text for sentence in sentences]
    tokens = parser.tokens(texts, coref=settings.coref) if texts else Tokens.none()
    return Analysis(document.id, language, settings, [document], sentences, tokens, unranked)
