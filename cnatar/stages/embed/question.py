"""The part of the embed stage that reads a question."""

from typing import TYPE_CHECKING

from cnatar.errors import UsageError
from cnatar.types.analysis import Analysis
from cnatar.types.query import Query

if TYPE_CHECKING:
    from cnatar.toolkit import Toolkit


def ask(analysis: Analysis, question: str, models: "Toolkit") -> Analysis:
    """An embedded document, with a question to rank it by."""
    if not any(map(str.isalnum, question)):
        raise UsageError("the query has no words")
    tokens = models.parser().tokens([" ".join(question.split())], coref=False)
    lemmas = [lemma for lemma, content in zip(tokens.lemma, tokens.content, strict=True) if content]
    return analysis.adding(query=Query(question, lemmas, models.sentence_encoder().sentences([question])[0]))
