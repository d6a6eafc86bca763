"""The `Ranker`, which alone knows the order of the stages."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from functools import cached_property, partial
from typing import Any, Literal, overload

from cnatar import batches, languages
from cnatar.errors import UsageError
from cnatar.readers.sources import Source, documents, one_document
from cnatar.settings import Runtime, Settings
from cnatar.stages.cluster import cluster
from cnatar.stages.embed import embed, score_pairs
from cnatar.stages.network import network
from cnatar.stages.parse import language_of, parse
from cnatar.stages.question import ask
from cnatar.stages.question.index import Index
from cnatar.stages.score import score
from cnatar.stages.select import Selection, select
from cnatar.system import concurrency, machine
from cnatar.system.once import once
from cnatar.tokens import token_counter
from cnatar.toolkit import Toolkit, fingerprint
from cnatar.types.analysis import Analysis, merge
from cnatar.types.document import Document, Failure
from cnatar.types.ranking import Ranking


class Ranker:
    """Ranks documents under fixed settings. Models load on first use, and every ranker and thread shares them."""

    def __init__(self, settings: Settings, runtime: Runtime | None = None) -> None:
        self.settings, self.runtime = settings, runtime or Runtime()
        if self.runtime.device == "cuda":  # A missing GPU is told at once.
            machine.device(self.runtime)
        if settings.language and settings.language not in languages.tokenizable():
            raise UsageError(f"there is no language {settings.language!r}; `cnatar models list` has the codes")

    @cached_property
    def device(self) -> str:
        return machine.device(self.runtime)

    @classmethod
    def load(cls, preset: str = "standard", **options: Any) -> "Ranker":
        """A preset's ranker. `options` are fields of `Settings` and of `Runtime`."""
        runtime = Runtime(**{field.name: options.pop(field.name) for field in fields(Runtime) if field.name in options})
        return cls(Settings.of(preset, **options), runtime)

    def but(self, **changes: Any) -> "Ranker":
        return Ranker(self.settings.but(**changes), self.runtime)

    def warm(self) -> None:
        """Load the models now, and not on first use."""
        toolkit = self.toolkit(self.settings.language or "en")
        toolkit.load_ahead()
        toolkit.warm()

    def toolkit(self, language: str) -> Toolkit:
        return Toolkit.of(language, self.settings, self.runtime)

    def fingerprint(self, stage: str = "select", language: str | None = None) -> str:
        """A hash of all that decides a stage's result, besides the document."""
        return fingerprint(self.settings, self.runtime, stage, language)

    def rank(
        self, source: Source | None = None, *, sentences: Iterable[str] | None = None, query: str | None = None
    ) -> Ranking:
        """Rank a text (a `str`), a file (a `Path`), or your own `sentences`."""
        return self.prepare(source, sentences=sentences).rank(query=query)

    def prepare(self, source: Source | None = None, *, sentences: Iterable[str] | None = None) -> "Prepared":
        """Read and encode a document once, for any number of questions."""
        return Prepared(self, self.embed(self._parse_ahead(one_document(source, sentences))))

    @overload
    def rank_many(
        self, sources: Iterable[Source], *, query: str | None = None, errors: Literal["raise"] = "raise"
    ) -> Iterator[Ranking]: ...

    @overload
    def rank_many(
        self, sources: Iterable[Source | Failure], *, query: str | None = None, errors: Literal["record"]
    ) -> Iterator[Ranking | Failure]: ...

    def rank_many(
        self, sources: Iterable[Source | Failure], *, query: str | None = None, errors: str = "raise"
    ) -> Iterator[Ranking | Failure]:
        """Rank each document, lazily and in order. Under `errors="record"` a bad one yields a `Failure`."""
        if errors not in ("raise", "record"):
            raise UsageError(f"errors is {errors!r}; give 'raise' or 'record'")
        results = batches.rank_all(self, documents(sources), query)
        return (result.throw() if isinstance(result, Failure) and errors == "raise" else result for result in results)

    def rank_merged(self, sources: Iterable[Source], *, query: str | None = None) -> Ranking:
        """One ranking across several documents."""
        return self.prepare_merged(sources).rank(query=query)

    def prepare_merged(self, sources: Iterable[Source]) -> "Prepared":
        """Read and encode several documents once, as one collection."""
        parsed = [self._parse_ahead(d.throw() if isinstance(d, Failure) else d) for d in documents(sources)]
        # A passage is too short to keep every core busy, and alone its vectors cannot depend on its neighbours.
        embedded = concurrency.overlapped(self.embed, parsed, threads=3, size=lambda _: 1, room=len(parsed) + 1)
        return Prepared(self, merge(list(embedded)))

    def parse(self, document: Document) -> Analysis:
        return self._parse(document, self.language_of(document))

    def embed(self, analysis: Analysis, query: str | None = None) -> Analysis:
        return self.ask(self.embed_together([analysis])[0], query)

    def embed_together(self, analyses: Sequence[Analysis]) -> list[Analysis]:
        """Documents of one language, in shared passes."""
        return embed([self._own(analysis) for analysis in analyses], self.toolkit(analyses[0].language))

    def ask(self, analysis: Analysis, query: str | None) -> Analysis:
        """The part of `embed` that reads the query."""
        if query is None:
            return analysis
        return analysis.adding(query=ask(Index(self._own(analysis)), query, self.toolkit(analysis.language)))

    def network(self, analysis: Analysis) -> Analysis:
        delta = self.settings.delta or languages.delta(self.toolkit(analysis.language).word_model)
        return network(self._own(analysis), delta)

    def score(self, analysis: Analysis) -> Analysis:
        return score(self._own(analysis))

    def cluster(self, analysis: Analysis) -> Analysis:
        return cluster(score_pairs(self._own(analysis), self.toolkit(analysis.language)))

    def select(self, analysis: Analysis) -> Ranking:
        return _counting(select(self._own(analysis)), self.runtime)

    def finish(self, analysis: Analysis) -> Ranking:
        """The stages after `embed`, which need no model."""
        return self.select(self.cluster(self.score(self.network(analysis))))

    def _own(self, analysis: Analysis) -> Analysis:
        return analysis.adding(settings=self.settings)

    def language_of(self, document: Document) -> str:
        return self.settings.language or language_of(document)

    def _parse(self, document: Document, language: str) -> Analysis:
        return parse(document, language, self.settings, lambda: self.toolkit(language).parser())

    def _parse_ahead(self, document: Document) -> Analysis:
        language = self.language_of(document)
        if document.text.strip():
            self.toolkit(language).load_ahead()
        return self._parse(document, language)


class Prepared:
    """A document that has been read and encoded. What no question changes is worked out once, on first use."""

    def __init__(self, ranker: Ranker, analysis: Analysis) -> None:
        self.ranker, self.analysis = ranker, analysis
        self._selection = once(lambda: Selection(ranker.cluster(ranker.score(ranker.network(analysis)))))
        self._index = once(lambda: Index(analysis.adding(settings=ranker.settings)))

    def rank(self, *, query: str | None = None) -> Ranking:
        if query is None:
            return _counting(self._selection().general(), self.ranker.runtime)
        asked = ask(self._index(), query, self.ranker.toolkit(self.analysis.language))
        return _counting(self._selection().answering(asked, self._index()), self.ranker.runtime)


def _counting(ranking: Ranking, runtime: Runtime) -> Ranking:
    return replace(ranking, token_counter=partial(token_counter, offline=runtime.offline))


def rank(
    source: Source | None = None, *, sentences: Iterable[str] | None = None, query: str | None = None, **options: Any
) -> Ranking:
    """Rank a text (a `str`), a file (a `Path`), or your own `sentences`. `options` are those of `Ranker.load`."""
    return Ranker.load(**options).rank(source, sentences=sentences, query=query)
