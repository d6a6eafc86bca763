"""Score systems on a set, a document at a time."""

import hashlib
import json
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from statistics import fmean
from typing import Any

from cnatar import __version__
from cnatar.errors import DocumentError, UsageError
from cnatar.evaluation import bootstrap
from cnatar.evaluation.cache import Cache
from cnatar.evaluation.case import MEASURES, Case
from cnatar.evaluation.datasets import Dataset, jsonl
from cnatar.evaluation.examples import Example, label
from cnatar.evaluation.report import Key, Report, Skipped
from cnatar.evaluation.systems import System
from cnatar.pipeline import Ranker
from cnatar.types.document import Failure
from cnatar.types.ranking import Length

Progress = Callable[[Sequence[Example]], Iterable[Example]]


def evaluate(
    dataset: Dataset,
    systems: Sequence[System],
    parser: Ranker,
    *,
    lengths: Sequence[Length] = (),
    baseline: str | None = None,
    progress: Progress = iter,
) -> Report:
    """`parser` splits the sentences. A document that any system fails on is skipped for all, so that means compare."""
    lengths = lengths or dataset.lengths
    parts = [f"{system.name}:{system.signature}" for system in systems if system.signature]
    parts += dict.fromkeys(f"model:{model}" for system in systems for model in system.models)
    signature = sign(map(_content, dataset.examples), parts)
    report = Report(dataset.name, signature, _baselines(systems, baseline), [*dataset.notes], [*dataset.skipped])
    cache = Cache()
    for example in progress(dataset.examples):
        pending = _scores(Case(example, parser, cache), systems, lengths)
        scores = Failure.or_result(example.id, partial(dict[Key, float], pending))
        if isinstance(scores, Failure):
            report.skipped.append(Skipped(example.id, scores.error))
        else:
            report.add(example.id, scores)
    report.notes += _gaps(report)
    return report


def export(dataset: Dataset, parser: Ranker, progress: Progress = iter) -> Iterator[dict[str, Any] | Skipped]:
    """The set as our JSONL records, with the sentences that `evaluate` scores."""
    yield from dataset.skipped
    cache = Cache()
    for example in progress(dataset.examples):
        try:
            yield jsonl.to_dict(example, Case(example, parser, cache).sentences)
        except DocumentError as error:
            yield Skipped(example.id, error.message)


def sign(data: Iterable[Any], parts: Iterable[str] = ()) -> str:
    """What it takes to get a number again: the version, a hash of the data, the measures' settings, and `parts`."""
    digest = hashlib.sha256()
    for item in data:
        digest.update(json.dumps(item).encode())
    measures = f"rouge:f1,porter|bleu:13a|bootstrap:{bootstrap.RESAMPLES},seed={bootstrap.SEED}"
    return "|".join([f"cnatar:{__version__}", f"data:{digest.hexdigest()[:12]}", measures, *parts])


def _content(example: Example) -> Any:
    return example.document.text, example.document.sentences, example.references, example.judges


def _baselines(systems: Sequence[System], baseline: str | None) -> dict[str, str]:
    """By default an ablation is compared with what it varies, and the rest with `lead` or else the first system."""
    names = [system.name for system in systems]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise UsageError(f"two systems are named {twice!r}; give the predictions another name")
    if baseline is not None and baseline not in names:
        raise UsageError(
            f"the baseline {baseline!r} is not among the systems, {', '.join(names)}; add it with --system"
        )
    return {system.name: baseline or system.varies or ("lead" if "lead" in names else names[0]) for system in systems}


def _scores(case: Case, systems: Sequence[System], lengths: Sequence[Length]) -> Iterator[tuple[Key, float]]:
    for system in systems:
        summarizers = [member(case) for member in system.members]
        for length in lengths:
            scores = [case.score(summary, length) for summarize in summarizers if (summary := summarize(length))]
            for measure in MEASURES:
                if values := [score[measure] for score in scores if not math.isnan(score[measure])]:
                    yield Key(system.name, label(length), measure), fmean(values)


def _gaps(report: Report) -> Iterator[str]:
    """Say where a mean covers fewer documents than the rest, or holds empty summaries."""
    total = len(report.documents)
    notes: dict[str, dict[str, None]] = {}
    for key in report.scored():
        values = report.values(key)
        if (lacking := sum(map(math.isnan, values))) and key.measure in ("utility", "words"):
            what = "Utility" if key.measure == "utility" else "Every mean"
            notes.setdefault(f"{what} covers only {total - lacking:,} of {total:,} documents", {})[key.system] = None
        if key.measure == "words" and (empty := values.count(0)):
            notes.setdefault(f"{empty:,} of the summaries at {key.length} are empty", {})[key.system] = None
    return (f"{note} for {', '.join(systems)}." for note, systems in notes.items())
