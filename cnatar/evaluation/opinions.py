"""Scoring summaries of reviews, on records of `{"id", "reviews", "references"}`."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from cnatar.errors import DocumentError, SetupError, UsageError
from cnatar.evaluation import baselines, measures
from cnatar.evaluation.datasets import jsonl
from cnatar.evaluation.report import Key, Report, Skipped
from cnatar.evaluation.run import sign
from cnatar.opinions import extractor
from cnatar.opinions.reading import review_text
from cnatar.opinions.summary import Summary
from cnatar.opinions.text import passages
from cnatar.settings import Runtime

LENGTH = "own length"
SENTENCES = 4
"""LexRank's length: that of the paper's reference summaries."""
PEERS = 100
"""Self-BLEU compares a summary with at most this many others."""
_FIELDS = ("id", "reviews", "references")
_METHODS: dict[str, dict[str, Any]] = {
    **{method: {"method": method} for method in ("paper", "generated", "verbatim", "quoted", "consensus")},
    "paper-no-nucleus": {"method": "paper", "nucleus": False},
}


@dataclass(frozen=True)
class Product:
    id: str
    reviews: list[str]
    references: list[str]

    def sentences(self) -> list[str]:
        return [passage.text for passage in passages(self.reviews)]


System = Callable[[Product], str | Summary]


def is_opinion_set(name: str) -> bool:
    first = next((row for _, row in jsonl.records(Path(name), _FIELDS) if isinstance(row, dict)), {})
    return "reviews" in first


def read(path: Path) -> Iterator[Product | Skipped]:
    for number, (id, row) in enumerate(jsonl.records(path, _FIELDS), 1):
        try:
            if isinstance(row, DocumentError):
                raise row
            reviews, references = (_texts(row.get(name), number) for name in ("reviews", "references"))
            references = [text for text in references if any(map(str.isalnum, text))]
            if not passages(reviews) or not references:
                raise DocumentError("empty", 'it needs both "reviews" and "references"')
            yield Product(id, reviews, references)
        except DocumentError as error:
            yield Skipped(id, error.message)


def _texts(values: Any, number: int) -> list[str]:
    return [review_text(value, number) for value in (values if isinstance(values, list) else [values])]


def lead(product: Product) -> str:
    """The first sentence of each review."""
    return " ".join(next(own).text for _, own in groupby(passages(product.reviews), lambda passage: passage.review))


def lexrank(product: Product) -> str:
    sentences = product.sentences()
    return " ".join(sentences[number] for number in sorted(baselines.sumy_order("lex_rank", sentences)[:SENTENCES]))


def extracted(product: Product) -> str:
    """The paper's extractor, choosing among the reviews' own sentences."""
    sentences = product.sentences()
    return " ".join(sentences[number] for number in extractor.by_rouge1(sentences, product.reviews))


def oracle(product: Product) -> str:
    """Review sentences, added one by one for the best sum of the three ROUGE scores while that rises."""
    references, sentences, summary = measures.References(product.references), product.sentences(), ""
    for _ in range(extractor.SENTENCES):
        longer = (f"{summary} {sentence}".strip() for sentence in sentences)
        summary = max([summary, *longer], key=lambda text: sum(_rouge(references, text).values()))
    return summary


_BASELINES: dict[str, System] = {"lead": lead, "lexrank": lexrank, "extractor": extracted, "oracle": oracle}


def evaluate(
    path: Path,
    names: Sequence[str] = (),
    *,
    predictions: Mapping[str, Path] | None = None,
    baseline: str | None = None,
    ablations: bool = False,
    limit: int | None = None,
    model: Path | None = None,
    runtime: Runtime | None = None,
    progress: Callable[[Sequence[Product]], Iterable[Product]] = iter,
) -> Report:
    """Score the named systems: by default the baselines, `paper` and `consensus`. `ablations` adds the rest."""
    from cnatar.opinions.summarizer import SHIPPED, Summarizer

    predictions, notes = predictions or {}, []
    if not names:
        names = ["lead", "lexrank", "extractor", *([] if predictions else ["paper", "consensus"]), "oracle"]
        if not find_spec("sumy"):
            names.remove("lexrank")
            notes.append("LexRank is left out: it needs `pip install 'cnatar[baselines]'`.")
    baseline = baseline or ("extractor" if "extractor" in names else names[0])
    names = list(dict.fromkeys([*names, *(_METHODS if ablations else ()), *({baseline} - predictions.keys())]))
    _check(names, predictions)

    @cache
    def summarizer(name: str) -> Summarizer:
        return Summarizer.load(model, runtime=runtime, **_METHODS[name])

    def system(name: str) -> System:
        return _BASELINES.get(name) or (lambda product: summarizer(name).summarize(product.reviews))

    found = list(islice(read(path), limit))
    products = [product for product in found if isinstance(product, Product)]
    systems = {name: system(name) for name in names} | {name: _predicted(file) for name, file in predictions.items()}
    inputs = {**predictions, **({"model": model or SHIPPED} if _METHODS.keys() & names else {})}
    parts = [f"{name}:{hashlib.sha256(file.read_bytes()).hexdigest()[:12]}" for name, file in inputs.items()]
    signature = sign(((product.reviews, product.references) for product in products), ["rougeL:whole-text", *parts])
    skipped = [product for product in found if isinstance(product, Skipped)]
    report = Report(str(path), signature, dict.fromkeys(systems, baseline), notes, skipped)
    score(report, progress(products), systems)
    return report


def score(report: Report, products: Iterable[Product], systems: Mapping[str, System]) -> None:
    """Add each product's scores to the report. A system that has nothing to say of a product scores zero on it."""
    written = [(product, {name: _attempt(system, product) for name, system in systems.items()}) for product in products]
    texts = {name: [_text(summaries[name]) for _, summaries in written] for name in systems}
    for number, (product, summaries) in enumerate(written):
        references = measures.References(product.references)
        scores: dict[Key, float] = {}
        for name, summary in summaries.items():
            text = texts[name][number]
            own = _rouge(references, text) | {"words": len(text.split())}
            if peers := [peer for place, peer in enumerate(texts[name][: PEERS + 1]) if place != number][:PEERS]:
                own |= {f"selfbleu{order}": measures.bleu(text, peers, order) for order in (3, 4)}
            if isinstance(summary, Summary):
                own["generated"] = 100 * sum(not one.quoted for one in summary.sentences) / len(summary.sentences)
            scores |= {Key(name, LENGTH, measure): value for measure, value in own.items()}
        report.add(product.id, scores)


def _rouge(references: measures.References, text: str) -> dict[str, float]:
    return {
        "rouge1": references.rouge(text, 1),
        "rouge2": references.rouge(text, 2),
        "rougeL": references.rouge_l(text),
    }


def _attempt(system: System, product: Product) -> str | Summary:
    try:
        return system(product)
    except DocumentError:
        return ""


def _text(summary: str | Summary) -> str:
    return summary if isinstance(summary, str) else summary.text


def _check(names: Sequence[str], predictions: Mapping[str, Path]) -> None:
    for name in names:
        if name not in _BASELINES and name not in _METHODS:
            raise UsageError(f"{name!r} does not summarize reviews; choose from {', '.join([*_BASELINES, *_METHODS])}")
        if name in predictions:
            raise UsageError(f"two systems are named {name!r}; give the predictions another name")
    if "lexrank" in names and not find_spec("sumy"):
        raise SetupError("lexrank needs sumy; run `pip install 'cnatar[baselines]'`")


def _predicted(path: Path) -> System:
    """Where an id repeats, its predictions are taken in order."""
    summaries: dict[str, list[Any]] = {}
    for id, row in jsonl.records(path, ("id", "summary")):
        if isinstance(row, DocumentError):
            raise UsageError(f"{path}: {row}")
        summaries.setdefault(id, []).append(row.get("summary"))

    def system(product: Product) -> str:
        if not summaries.get(product.id) or not isinstance(summary := summaries[product.id].pop(0), str):
            raise UsageError(f'{path} has no "summary" for {product.id!r}')
        return summary

    return system
