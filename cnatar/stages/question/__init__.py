"""The end of the embed stage: the models read a question. The select stage ranks by it."""

from dataclasses import replace
from typing import Protocol

import numpy as np

from cnatar.errors import UsageError
from cnatar.stages.embed.vectors import SentenceEncoder
from cnatar.stages.question.index import Index
from cnatar.stages.question.match import shortlist
from cnatar.types.arrays import Floats
from cnatar.types.query import Query


class Rescorer(Protocol):
    def logits(self, texts: list[str], second: list[str]) -> Floats: ...


class Models(Protocol):
    def sentence_encoder(self) -> SentenceEncoder: ...
    def rescorer(self) -> Rescorer | None: ...


def ask(index: Index, question: str, models: Models) -> Query:
    if not any(map(str.isalnum, question)):
        raise UsageError("the query has no words")
    if not index.units:
        return Query(question, np.zeros(0, np.float32))
    text = " ".join(question.encode(errors="replace").decode().split())
    query = Query(question, models.sentence_encoder().sentences([text])[0])
    if not (rescorer := models.rescorer()):
        return query
    best = shortlist(index, query)
    logits = rescorer.logits([text] * len(best), [index.in_context(place) for place in best.tolist()])
    return replace(query, rescored=best, logits=logits[:, 0])
