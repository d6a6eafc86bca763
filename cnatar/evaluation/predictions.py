"""Other people's systems, scored from a file of their output."""

import hashlib
import json
from collections import defaultdict, deque
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from cnatar.errors import DocumentError, UsageError
from cnatar.evaluation.case import Case, Summarizer, by_line
from cnatar.evaluation.datasets import Dataset, jsonl
from cnatar.evaluation.examples import Prediction
from cnatar.evaluation.systems import System

_REMEDY = "make the predictions from the file that --export writes"


def load(name: str, path: Path, dataset: Dataset) -> System:
    """Each document of the set needs one prediction, or one for each of its questions.

    Where an id repeats, its predictions are taken in order.
    """
    records: dict[str, deque[dict[str, Any]]] = defaultdict(deque)
    for id, record in jsonl.records(path, ("id",)):
        if isinstance(record, DocumentError):
            raise UsageError(f"{path}: {record}")
        records[id].append(record)
    digest = hashlib.sha256(json.dumps(records, default=list).encode()).hexdigest()[:12]

    matched, missing = {}, []
    for example in dataset.examples:
        for task in example.questions or (example,):
            if records[example.id]:
                matched[task] = records[example.id].popleft()
            else:
                missing.append(example.id)
    if missing:
        raise UsageError(f"{path} has no prediction for {_some(missing)}; {_REMEDY}")
    if unknown := [id for id, left in records.items() if left and id not in dataset.unscored_ids]:
        raise UsageError(f"{path} has a prediction for an unknown or repeated id, {_some(unknown)}; {_REMEDY}")

    def summarizer(case: Case) -> Summarizer:
        try:
            return _summarizer(matched[case.question or case.example], case)
        except UsageError as error:
            raise UsageError(f"{path}: the prediction for {case.example.id!r} {error}") from None

    return System(name, (summarizer,), signature=digest)


def _summarizer(record: dict[str, Any], case: Case) -> Summarizer:
    if isinstance(error := record.get("error"), str):
        raise UsageError(f"is an error record: {error!r}")
    if "ranking" in record:
        return case.in_order(_checked(record["ranking"], len(case.sentences)))
    summary, sentences = record.get("summary"), record.get("sentences")
    if isinstance(summary, list) and all(isinstance(line, str) for line in summary):
        summary = "\n".join(summary)
    if isinstance(summary, str):
        written = Prediction(by_line(summary))
        return lambda _: written
    if not isinstance(sentences, list) or not all(
        isinstance(s, dict) and type(s.get("rank")) is int for s in sentences
    ):
        raise UsageError('has no "ranking", "summary" or ranked "sentences"')
    sentences = sorted(sentences, key=lambda sentence: sentence["rank"])
    order = _checked([sentence.get("index") for sentence in sentences], len(case.sentences))
    for index, sentence in zip(order, sentences, strict=True):
        if sentence.get("text", case.sentences[index]) != case.sentences[index]:
            raise UsageError(f"has another text for sentence {index}; {_REMEDY}")
    return case.in_order(order)


def _checked(order: Any, count: int) -> list[int]:
    if not isinstance(order, Sequence) or not all(type(index) is int and 0 <= index < count for index in order):
        raise UsageError(f"is not a list of sentence indices from 0 to {count - 1}; {_REMEDY}")
    if len(set(order)) < len(order):
        raise UsageError("ranks a sentence twice")
    return list(order)


def _some(ids: Collection[str]) -> str:
    return repr(next(iter(ids))) + (f" and {len(ids) - 1:,} more" if len(ids) > 1 else "")
