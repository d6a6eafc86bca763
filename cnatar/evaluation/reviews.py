"""The systems that summarize a product's reviews. Each chooses its own length."""

from collections.abc import Callable
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

from cnatar.errors import DocumentError
from cnatar.evaluation import baselines
from cnatar.evaluation.case import Case
from cnatar.evaluation.examples import Prediction
from cnatar.opinions.selection import extractor
from cnatar.opinions.text import passages
from cnatar.settings import Runtime
from cnatar.types.ranking import Length

SENTENCES = 4
"""LexRank's length: that of the paper's reference summaries."""
METHODS: dict[str, dict[str, Any]] = {
    **{method: {"method": method} for method in ("paper", "verbatim", "quoted", "consensus")},
    "paper-no-nucleus": {"method": "paper", "nucleus": False},
}


def lead(case: Case) -> Prediction:
    """The first sentence of each review."""
    reviews = groupby(passages(case.example.reviews), lambda passage: passage.review)
    return Prediction(" ".join(next(own).text for _, own in reviews))


def lexrank(case: Case) -> Prediction:
    return Prediction.of(case.sentences, baselines.sumy_order("lex_rank", case.sentences)[:SENTENCES])


def extracted(case: Case) -> Prediction:
    """The paper's extractor, choosing among the reviews' own sentences."""
    return Prediction(" ".join(case.sentences[n] for n in extractor.by_rouge1(case.sentences, case.example.reviews)))


def oracle(case: Case) -> Prediction:
    """Review sentences, added one by one for the best sum of the three ROUGE scores while that rises."""
    references, summary = case.references(Length()), ""
    for _ in range(extractor.SENTENCES):
        longer = (f"{summary} {sentence}".strip() for sentence in case.sentences)
        summary = max([summary, *longer], key=lambda text: sum(references.rouges(text, whole=True).values()))
    return Prediction(summary)


BASELINES = {"lead": lead, "lexrank": lexrank, "extractor": extracted, "oracle": oracle}


def summarized(method: str, model: Path, runtime: Runtime) -> Callable[[Case], Prediction]:
    """A method that has nothing to say of a product scores zero on it."""
    from cnatar.opinions.summarizer import Summarizer

    load = cache(lambda: Summarizer.load(model, runtime=runtime, **METHODS[method]))

    def system(case: Case) -> Prediction:
        try:
            summary = load().summarize(case.example.reviews)
        except DocumentError:
            return Prediction("")
        generated = sum(not sentence.quoted for sentence in summary.sentences)
        return Prediction(summary.text, generated=100 * generated / len(summary.sentences))

    return system
