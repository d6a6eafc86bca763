"""Stage 1: a document's sentences, with their trees and lemmas."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from cnatar.settings import Settings
from cnatar.types.analysis import Analysis, Tokens
from cnatar.types.document import Document

if TYPE_CHECKING:
    from cnatar.stages.parse.parser import Parser


def parse(document: Document, language: str, settings: Settings, load_parser: Callable[[], "Parser"]) -> Analysis:
    if not any(map(str.isalnum, document.text)):
        return Analysis(document.id, language, settings, [document], [], Tokens.none())
    parser = load_parser()
    sentences = parser.sentences(document)
    tokens = parser.tokens([sentence.text for sentence in sentences], coref=settings.coref)
    return Analysis(document.id, language, settings, [document], sentences, tokens)
