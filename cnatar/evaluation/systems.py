"""Every system that can be named, and the ablations. cnatar's own are values of `Settings`, not copies of it."""

import hashlib
import importlib.metadata
import importlib.util
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from cnatar import settings, store
from cnatar.errors import SetupError, UsageError
from cnatar.evaluation import baselines, peers, retrieval, reviews
from cnatar.evaluation.case import Case, Summarizer
from cnatar.evaluation.examples import Prediction
from cnatar.pipeline import Ranker
from cnatar.settings import PRESETS, Runtime, Settings

PAPER_ABLATIONS: dict[str, dict[str, Any]] = {
    "V-NSR": {"syntax": "window"},
    "V-NLW": {"structure": "rectangle"},
    "V-NBM25": {"beta": 1.0},
    "V-BERT": {"similarity": "words"},
    "V-WMD": {"similarity": "wmd"},
    "V-RR": {"selection": "round-robin"},
    "V-CS": {"selection": "size"},
}
_PLAIN = {"lead": baselines.lead, "random": baselines.shuffled, "oracle": baselines.oracle}
_SUMY = {"textrank": baselines.textrank, "lexrank": baselines.lexrank}
_JUDGED = {"combined": baselines.combined, "best-judge": baselines.best_judge}
_PEERS = {"pacsum": peers.pacsum, "bes": peers.bes, "ssr": peers.ssr}
NAMES = (*PRESETS, "cnr", *_PLAIN, *_SUMY, *_PEERS, "judges", "each-judge", *_JUDGED)


@dataclass(frozen=True)
class System:
    name: str
    members: Sequence[Callable[[Case], Summarizer]]
    """Its score is the mean of theirs. Only `judges` has more than one."""
    signature: str | None = None
    varies: str | None = None
    """The system of which it is an ablation."""
    models: Sequence[str] = ()
    """Its encoders, with their revisions."""


@dataclass(frozen=True)
class Systems:
    """Builds systems that share the user's options."""

    preset: str = "standard"
    """Its encoders also serve the paper's ablations and peers."""
    options: Mapping[str, Any] = field(default_factory=dict)
    runtime: Runtime = field(default_factory=Runtime)
    judges: int = 0
    """The most that any document has."""

    def ranker(self, preset: str | None = None) -> Ranker:
        return Ranker(Settings.of(preset or self.preset, **self.options), self.runtime)

    def default(self, ours: bool = True) -> list[str]:
        """The baselines, with our own system unless the user brings theirs."""
        return ["lead", self.preset, *(["judges", "combined"] if self.judges > 1 else [])] if ours else ["lead"]

    def named(self, names: Iterable[str]) -> list[System]:
        return _distinct(system for name in names for system in self._named(name))

    def ablations(self, preset: str) -> list[System]:
        """A preset, then each of its variants."""
        if preset == "published":
            whole, table, prefix = self._paper(), PAPER_ABLATIONS, ""
            name = preset if whole.settings.encoders == PRESETS[preset].encoders else f"{preset}-small"
        else:
            whole, table, prefix, name = self.ranker(preset), settings.ABLATIONS, f"{preset}:", preset
        variants = {prefix + part: whole.but(**changes) for part, changes in table.items()}
        changed = (
            _ranked(part, ranker, name) for part, ranker in variants.items() if ranker.settings != whole.settings
        )
        return [_ranked(name, whole), *changed]

    def with_ablations(self, systems: Sequence[System]) -> list[System]:
        """Add the paper's ablations, and those of any other preset among `systems`."""
        presets = ["published", *(system.name for system in systems if system.name in PRESETS)]
        return _distinct([*systems, *(system for preset in presets for system in self.ablations(preset))])

    def _paper(self) -> Ranker:
        return self.ranker("published").but(encoders=PRESETS[self.preset].encoders)

    def _named(self, name: str) -> Iterator[System]:
        if name in PRESETS:
            yield _ranked(name, self.ranker(name))
        elif name == "cnr":
            yield _ranked(name, self._paper().but(selection="score"))
        elif name in PAPER_ABLATIONS:
            yield _ranked(name, self._paper().but(**PAPER_ABLATIONS[name]))
        elif name in _PEERS:
            yield _on(self._paper(), name, _PEERS[name])
        elif name in _PLAIN:
            yield System(name, [_PLAIN[name]])
        elif name in _SUMY:
            yield System(name, [_SUMY[name]], _sumy(name))
        elif name not in NAMES:
            raise UsageError(
                f"there is no system {name!r}; choose from {', '.join(NAMES)}; for questions, bm25 or cosine"
            )
        elif self.judges < (needed := 1 if name in _JUDGED else 2):
            raise UsageError(f"{name} needs a set with {needed} or more judges, and this one has {self.judges}")
        elif name in _JUDGED:
            yield System(name, [_JUDGED[name]])
        elif name == "judges":
            yield System(name, [baselines.judge(place) for place in range(self.judges)])
        else:
            yield from (System(f"judge-{place + 1}", [baselines.judge(place)]) for place in range(self.judges))


@dataclass(frozen=True)
class QuestionSystems(Systems):
    def default(self, ours: bool = True) -> list[str]:
        return ["lead", "bm25", "cosine", *([self.preset] if ours else [])]

    def _named(self, name: str) -> Iterator[System]:
        if name == "bm25":
            yield System(name, [retrieval.bm25])
        elif name == "cosine":
            yield _on(self.ranker("standard" if self.preset == "fast" else None), name, retrieval.cosine)
        else:
            yield from super()._named(name)


@dataclass(frozen=True)
class ReviewSystems(Systems):
    model: Path | None = None

    def default(self, ours: bool = True) -> list[str]:
        lexrank = ["lexrank"] if importlib.util.find_spec("sumy") else []
        return ["lead", *lexrank, "extractor", *(["paper", "consensus"] if ours else []), "oracle"]

    def with_ablations(self, systems: Sequence[System]) -> list[System]:
        return _distinct([*systems, *self.named(reviews.METHODS)])

    def _named(self, name: str) -> Iterator[System]:
        from cnatar.opinions.summarizer import SHIPPED

        if name in reviews.BASELINES:
            yield _at_any_length(name, reviews.BASELINES[name], _sumy(name) if name in _SUMY else None)
        elif name in reviews.METHODS:
            digest = hashlib.sha256((model := self.model or SHIPPED).read_bytes()).hexdigest()[:12]
            yield _at_any_length(name, reviews.summarized(name, model, self.runtime), digest)
        else:
            choices = ", ".join([*reviews.BASELINES, *reviews.METHODS])
            raise UsageError(f"{name!r} does not summarize reviews; choose from {choices}")


def _at_any_length(name: str, summarize: Callable[[Case], Prediction], signature: str | None) -> System:
    return System(name, [lambda case: lambda _: summarize(case)], signature)


def _sumy(name: str) -> str:
    if not importlib.util.find_spec("sumy"):
        raise SetupError(f"{name} is sumy's code; run: pip install 'cnatar[baselines]'")
    return f"sumy-{importlib.metadata.version('sumy')}"


def _ranked(name: str, ranker: Ranker, varies: str | None = None) -> System:
    return _on(ranker, name, lambda case, ranker: case.of_ranking(case.ranking(ranker)), varies)


def _on(ranker: Ranker, name: str, method: Callable[[Case, Ranker], Summarizer], varies: str | None = None) -> System:
    """Its signature is the settings that differ from the preset's, then a hash of them all and of the models."""
    preset = asdict(PRESETS[ranker.settings.preset])
    changes = [f"{setting}={value}" for setting, value in asdict(ranker.settings).items() if value != preset[setting]]
    models = [store.identity(model) for model in ranker.toolkit(ranker.settings.language or "en").encoder_names]
    signature = ",".join([*changes, ranker.fingerprint()[:10]])
    return System(name, [lambda case: method(case, ranker)], signature, varies, models)


def _distinct(systems: Iterable[System]) -> list[System]:
    return list({system.name: system for system in systems}.values())
