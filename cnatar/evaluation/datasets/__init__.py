"""The evaluation sets: where each is found, how it is read, and the lengths at which the paper scores it."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.resources import files
from pathlib import Path

from cnatar.errors import SetupError, UsageError
from cnatar.evaluation.datasets import cnndm, duc, jsonl, nyt, summbank
from cnatar.evaluation.examples import BUDGETS, PERCENTAGES, Example
from cnatar.evaluation.scorecard import Skipped
from cnatar.types.ranking import Length

_FOUR_SENTENCES = (Length(sentences=4),)
_PERCENTAGES = tuple(Length(percent=percent) for percent in PERCENTAGES)
_SAMPLE = "The sample is model-written and model-labelled: a demonstration, and no evidence of quality."


@dataclass(frozen=True)
class _Known:
    read: Callable[[Path], Iterator[Example | Skipped]]
    lengths: tuple[Length, ...]
    folder: str
    """Its name under CNATAR_DATA."""
    licence: str
    note: str | None = None


_SUMMBANK = "SummBank is licensed from the Linguistic Data Consortium, catalogue number LDC2003T16"
_KNOWN = {
    "summbank": _Known(summbank.read, _PERCENTAGES, "summbank", _SUMMBANK),
    "summbank4": _Known(
        summbank.read_four,
        _FOUR_SENTENCES,
        "summbank",
        _SUMMBANK,
        "Only the articles of which one of SummBank's percentages is four sentences.",
    ),
    "duc2002": _Known(
        duc.read, (Length(words=100),), "duc2002", "DUC-2002 is licensed from NIST (duc.nist.gov), as DUC 2002 task 1"
    ),
    "cnndm": _Known(
        cnndm.read,
        _FOUR_SENTENCES,
        "cnndm",
        "CNN/DailyMail is abisee/cnn_dailymail on the Hugging Face hub",
        "The test split where the copy marks one, else every story in it.",
    ),
    "nyt": _Known(
        nyt.read,
        _FOUR_SENTENCES,
        "nyt",
        "NYT is licensed from the Linguistic Data Consortium, catalogue number LDC2008T19",
        f"The paper names no split: this is every article given whose summary has {nyt.LEAST_WORDS} words or more.",
    ),
}
OF_THE_PAPER = tuple(_KNOWN)
NAMES = (*OF_THE_PAPER, "sample")


@dataclass(frozen=True)
class Dataset:
    name: str
    lengths: tuple[Length, ...]
    """Its protocol."""
    notes: tuple[str, ...] = ()
    examples: list[Example] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    unread: Iterator[Example | Skipped] = field(default_factory=lambda: iter(()))
    """What a limit left out."""

    @cached_property
    def unscored_ids(self) -> set[str]:
        return {item.id for item in self.skipped} | {item.id for item in self.unread}

    @property
    def kind(self) -> str:
        return self.examples[0].kind if self.examples else "summaries"

    @property
    def judges(self) -> int:
        """The most that any document has."""
        return max((len(example.judges) for example in self.examples), default=0)


def load(name: str, data: Path | None = None, *, limit: int | None = None, offline: bool = False) -> Dataset:
    """One of `NAMES`, or the JSONL file of this name. Reading stops after `limit` examples."""
    if known := _KNOWN.get(name):
        dataset = Dataset(name, known.lengths, (known.note,) if known.note else ())
        items = known.read(data := data or _find(name, known, offline))
    elif data:
        raise UsageError(f"--data goes with {', '.join(_KNOWN)}, and not with {name}")
    elif name == "sample":
        dataset = Dataset(name, _PERCENTAGES, (_SAMPLE,))
        items = summbank.read(Path(str(files("cnatar.evaluation") / "sample")))
    elif Path(name).is_dir() or not Path(name).exists():
        raise UsageError(f"{name} is neither a JSONL file nor one of {', '.join(NAMES)}; a folder goes in --data")
    else:
        dataset, items = Dataset(name, _FOUR_SENTENCES), jsonl.read(Path(name))
    for item in items:
        if isinstance(item, Skipped):
            dataset.skipped.append(item)
        elif dataset.examples and item.kind != (kind := dataset.examples[0].kind):
            dataset.skipped.append(Skipped(item.id, f"it is a record of {item.kind}, in a set of {kind}"))
        else:
            dataset.examples.append(item)
        if len(dataset.examples) == limit:
            break
    if not dataset.examples and not dataset.skipped:
        raise UsageError(f"{data or name} holds no documents" + (f" of {name}; check --data" if data else ""))
    usual = {"reviews": (Length(),), "questions": tuple(Length(words=words) for words in BUDGETS)}
    return replace(dataset, unread=items, lengths=usual.get(dataset.kind, dataset.lengths))


def _find(name: str, known: _Known, offline: bool) -> Path:
    """The set's folder under CNATAR_DATA, or an archive named like it."""
    root = os.environ.get("CNATAR_DATA")
    for path in sorted(Path(root).expanduser().glob("*")) if root else ():
        if path.name.lower().partition(".")[0] == known.folder:
            return path
    if name == "cnndm" and (downloaded := cnndm.download(offline)):
        return downloaded
    raise SetupError(
        f"{known.licence}{', which did not serve it' if name == 'cnndm' else ''}. Give your copy with --data PATH, or "
        f"put it at {Path(root or '$CNATAR_DATA') / known.folder}; --dataset sample tries the command without it"
    )
