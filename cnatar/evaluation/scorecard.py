"""Every document's scores, and the means, intervals and differences that are printed from them."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from cnatar.evaluation import bootstrap


class Key(NamedTuple):
    system: str
    length: str
    measure: str


@dataclass(frozen=True)
class Skipped:
    """A document or file that could not be scored. It is in no mean."""

    id: str
    reason: str


@dataclass(frozen=True)
class Result:
    system: str
    length: str
    measure: str
    value: float
    low: float
    high: float
    delta: float | None
    p: float | None


@dataclass
class Scorecard:
    dataset: str
    signature: str
    baselines: Mapping[str, str] = field(default_factory=dict)
    """The system that each system's `delta` and `p` compare it with."""
    notes: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    documents: list[tuple[str, dict[Key, float]]] = field(default_factory=list)
    """Each document's id and scores."""
    questions: list[int] = field(default_factory=list)
    """How many each document has, in a set of questions. That is its weight in every mean."""

    def scored(self) -> list[Key]:
        """Whatever any document has a score for, in the order added."""
        return list(dict.fromkeys(key for _, scores in self.documents for key in scores))

    def values(self, key: Key) -> list[float]:
        """One score for each document, NaN where it has none."""
        return [scores.get(key, math.nan) for _, scores in self.documents]

    def results(self) -> list[Result]:
        results, weights = [], self.questions or 1
        for key in self.scored():
            values, baseline = self.values(key), self.baselines.get(key.system, key.system)
            difference: tuple[float | None, float | None] = None, None
            if baseline != key.system:
                difference = bootstrap.paired(values, self.values(key._replace(system=baseline)), weights)
            results.append(Result(*key, *bootstrap.interval(values, weights), *difference))
        return results

    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        return {
            "dataset": self.dataset,
            "documents": len(self.documents),
            **({"questions": sum(self.questions)} if self.questions else {}),
            "skipped": [asdict(skipped) for skipped in self.skipped],
            "signature": self.signature,
            "notes": self.notes,
            "baselines": {system: baseline for system, baseline in self.baselines.items() if system != baseline},
            "results": [_rounded(asdict(result)) for result in self.results()],
        }

    def per_document(self) -> Iterator[dict[str, Any]]:
        """A record for each document, system and length, with a field for each measure."""
        for id, scores in self.documents:
            rows: dict[tuple[str, str], dict[str, Any]] = {}
            for (system, length, measure), value in scores.items():
                rows.setdefault((system, length), {"id": id, "system": system, "length": length})[measure] = value
            yield from map(_rounded, rows.values())


def _rounded(record: Mapping[str, Any]) -> dict[str, Any]:
    return {name: round(value, 4) if isinstance(value, float) else value for name, value in record.items()}
