"""Score systems on a set, a document at a time."""

import hashlib
import json
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple
from functools import partial
from itertools import product
from statistics import fmean
from typing import Any

from cnatar import __version__
from cnatar.errors import DocumentError, UsageError
from cnatar.evaluation import bootstrap
from cnatar.evaluation.cache import Cache
from cnatar.evaluation.case import Case
from cnatar.evaluation.datasets import Dataset, jsonl
from cnatar.evaluation.examples import Example, label
from cnatar.evaluation.measures import bleu
from cnatar.evaluation.scorecard import Key, Scorecard, Skipped
from cnatar.evaluation.systems import System
from cnatar.pipeline import Ranker
from cnatar.types.document import Failure
from cnatar.types.ranking import Length

Progress = Callable[[Sequence[Example]], Iterable[Example]]
Written = dict[tuple[str, str], str]
"""A document's summaries, by system and length."""
PEERS = 100
"""Self-BLEU compares a summary with at most this many others."""


def evaluate(
    dataset: Dataset,
    systems: Sequence[System],
    parser: Ranker,
    *,
    lengths: Sequence[Length] = (),
    baseline: str | None = None,
    progress: Progress = iter,
) -> Scorecard:
    """`parser` splits the sentences. A document that any system fails on is skipped for all, so that means compare."""
    lengths = lengths or dataset.lengths
    card = Scorecard(dataset.name, _signature(dataset, systems), _baselines(systems, baseline), [*dataset.notes])
    card.skipped += dataset.skipped
    cache, written = Cache(), []
    for example in progress(dataset.examples):
        found = Failure.or_result(example.id, partial(_scores, Case(example, parser, cache), systems, lengths))
        if isinstance(found, Failure):
            card.skipped.append(Skipped(example.id, found.error))
        else:
            card.documents.append((example.id, found[0]))
            card.questions += [len(example.questions)] if example.questions else []
            written.append(found[1] if dataset.kind == "reviews" else {})
    for place, (_, scores) in enumerate(card.documents):
        scores.update(_self_bleu(written, place))
    card.notes += _gaps(card)
    return card


def export(dataset: Dataset, parser: Ranker, progress: Progress = iter) -> Iterator[dict[str, Any] | Skipped]:
    """The set as our JSONL records, with the sentences that `evaluate` scores."""
    yield from dataset.skipped
    cache = Cache()
    for example in progress(dataset.examples):
        try:
            yield jsonl.to_dict(example, Case(example, parser, cache).sentences)
        except DocumentError as error:
            yield Skipped(example.id, error.message)


def _signature(dataset: Dataset, systems: Sequence[System]) -> str:
    """What it takes to get a number again: the version, a hash of the data, and the measures' and systems' settings."""
    digest = hashlib.sha256()
    for one in dataset.examples:
        content: list[Any] = [one.reviews or one.document.text, one.document.sentences, one.references, one.judges]
        content += [*one.marks, *(astuple(question) for question in one.questions)]
        digest.update(json.dumps(content).encode())
    parts = [f"rouge:f1,porter|bleu:13a|bootstrap:{bootstrap.RESAMPLES},seed={bootstrap.SEED}"]
    parts += ["rougeL:whole-text"] * (dataset.kind == "reviews")
    parts += [f"{system.name}:{system.signature}" for system in systems if system.signature]
    parts += dict.fromkeys(f"model:{model}" for system in systems for model in system.models)
    return "|".join([f"cnatar:{__version__}", f"data:{digest.hexdigest()[:12]}", *parts])


def _baselines(systems: Sequence[System], baseline: str | None) -> dict[str, str]:
    """By default an ablation is compared with what it varies, and the rest with the usual baseline."""
    names = [system.name for system in systems]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise UsageError(f"two systems are named {twice!r}; give the predictions another name")
    if baseline is not None and baseline not in names:
        raise UsageError(
            f"the baseline {baseline!r} is not among the systems, {', '.join(names)}; add it with --system"
        )
    usual = next((name for name in ("extractor", "bm25", "lead") if name in names), names[0])
    return {system.name: baseline or system.varies or usual for system in systems}


def _scores(case: Case, systems: Sequence[System], lengths: Sequence[Length]) -> tuple[dict[Key, float], Written]:
    """Each score is the mean over the system's members and the document's questions."""
    values: dict[Key, list[float]] = {}
    written = {}
    for question, system in product(case.example.questions or [None], systems):
        case.question = question
        for summarize, length in product([member(case) for member in system.members], lengths):
            if summary := summarize(length):
                written[system.name, label(length)] = summary.text
                for measure, value in case.score(summary, length).items():
                    if not math.isnan(value):
                        values.setdefault(Key(system.name, label(length), measure), []).append(value)
    return {key: fmean(own) for key, own in values.items()}, written


def _self_bleu(written: Sequence[Written], place: int) -> Iterator[tuple[Key, float]]:
    """How like one document's summaries are to the same systems' summaries of the others."""
    if others := [other for number, other in enumerate(written[: PEERS + 1]) if number != place][:PEERS]:
        for (key, text), order in product(written[place].items(), (3, 4)):
            yield Key(*key, f"selfbleu{order}"), bleu(text, [other[key] for other in others], order)


def _gaps(card: Scorecard) -> Iterator[str]:
    """Say where a mean covers fewer documents than the rest, or holds empty summaries."""
    total = len(card.documents)
    notes: dict[str, dict[str, None]] = {}
    for key in card.scored():
        values = card.values(key)
        if (lacking := sum(map(math.isnan, values))) and key.measure in ("utility", "marks", "evidence", "words"):
            what = "Every mean" if key.measure == "words" else key.measure.title()
            notes.setdefault(f"{what} covers only {total - lacking:,} of {total:,} documents", {})[key.system] = None
        if key.measure == "words" and (empty := values.count(0)):
            notes.setdefault(f"{empty:,} of the summaries at {key.length} are empty", {})[key.system] = None
    return (f"{note} for {', '.join(systems)}." for note, systems in notes.items())
