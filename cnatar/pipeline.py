"""The `Ranker`, which alone knows the order of the stages."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from functools import partial
from typing import Any, Literal, overload

import numpy as np

from cnatar import __version__, encoders, languages, machine, store, streaming
from cnatar.analysis import Analysis, Query, Tokens, merge
from cnatar.document import Document, Failure
from cnatar.errors import UsageError
from cnatar.ranking import Ranking
from cnatar.settings import Runtime, Settings
from cnatar.sources import Source, documents, one_document
from cnatar.stages import cluster, embed, neighbours, network, score, select
from cnatar.stages.standing import standing_of
from cnatar.toolkit import Toolkit, load_ahead

ROOM = 500_000  # Characters under way at once, unless one document is longer.
GPU_BATCH = 150_000  # Characters that a GPU encodes together.


class Ranker:
    """Ranks documents under fixed settings. Models load on first use, and every ranker and thread shares them."""

    def __init__(self, settings: Settings, runtime: Runtime | None = None) -> None:
        self.settings, self.runtime = settings, runtime or Runtime()
        self._device = machine.device(self.runtime)
        if settings.language and settings.language not in languages.manifest()["languages"]:
            raise UsageError(f"there is no language {settings.language!r}; `cnatar models list` has the codes")

    @classmethod
    def load(cls, preset: str = "standard", **options: Any) -> "Ranker":
        """A preset's ranker. `options` are fields of `Settings` and of `Runtime`."""
        runtime = Runtime(**{field.name: options.pop(field.name) for field in fields(Runtime) if field.name in options})
        return cls(Settings.of(preset, **options), runtime)

    def but(self, **changes: Any) -> "Ranker":
        return Ranker(self.settings.but(**changes), self.runtime)

    def warm(self) -> None:
        """Load the models now, and not on first use."""
        load_ahead(toolkit := self.toolkit(self.settings.language or "en"), self.settings.topics)
        toolkit.warm()

    def toolkit(self, language: str) -> Toolkit:
        return Toolkit.of(language, self.settings, self.runtime)

    def fingerprint(self, stage: str = "select") -> str:
        """A hash of all that decides a stage's result, besides the document."""
        decisive: list[Any] = [__version__, self.settings.up_to(stage)]
        if stage != "parse" and (names := self.toolkit(self.settings.language or "en").encoder_names):
            decisive += [*map(store.identity, names), encoders.precision(self.runtime)]
        return hashlib.sha256(json.dumps(decisive, sort_keys=True).encode()).hexdigest()[:16]

    def rank(
        self, source: Source | None = None, *, sentences: Iterable[str] | None = None, query: str | None = None
    ) -> Ranking:
        """Rank a text (a `str`), a file (a `Path`), or your own `sentences`."""
        return self.finish(self.embed(self._parse_ahead(one_document(source, sentences)), query))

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
        # A CPU encodes each document alone, so that its result cannot depend on its neighbours.
        batches = streaming.batches(documents(sources), _size, GPU_BATCH if self._device == "cuda" else 0)
        results = streaming.overlapped(
            lambda batch: self._rank_batch(batch, query),
            batches,
            threads=3,
            size=lambda batch: sum(map(_size, batch)),
            room=ROOM,
        )
        return (
            result.throw() if isinstance(result, Failure) and errors == "raise" else result
            for batch in results
            for result in batch
        )

    def rank_merged(self, sources: Iterable[Source], *, query: str | None = None) -> Ranking:
        """One ranking across several documents."""
        parsed = [self._parse_ahead(d.throw() if isinstance(d, Failure) else d) for d in documents(sources)]
        return self.finish(merge([self.embed(analysis, query) for analysis in parsed]))

    def parse(self, document: Document) -> Analysis:
        return self._parse(document, self._language(document))

    def embed(self, analysis: Analysis, query: str | None = None) -> Analysis:
        return self._embed([analysis], query)[0]

    def ask(self, query: str | None, language: str) -> Query | None:
        """The part of `embed` that reads the query."""
        if query is None:
            return None
        if not any(map(str.isalnum, query)):
            raise UsageError("the query has no words")
        toolkit = self.toolkit(language)
        tokens = toolkit.parser().tokens([" ".join(query.split())], coref=False)
        lemmas = [lemma for lemma, content in zip(tokens.lemma, tokens.content, strict=True) if content]
        return Query(query, lemmas, toolkit.sentence_encoder().sentences([query])[0])

    def network(self, analysis: Analysis) -> Analysis:
        nodes, tokens = analysis.nodes, analysis.tokens
        delta = self.settings.delta or languages.delta(self.toolkit(analysis.language).word_model)
        vectors = neighbours.centred(analysis.word_vectors) if self.settings.centred else analysis.word_vectors
        pairs = neighbours.close_pairs(vectors, nodes.lemma, delta, self._device)
        if self.settings.syntax == "window":
            related = network.related_by_window(nodes.sentence)
        else:
            related = network.related_by_dependency(tokens.head, tokens.content)
        return self._with(
            analysis,
            semantic=network.semantic_edges(pairs, len(nodes.token)),
            syntactic=network.syntactic_edges(related, pairs, nodes.lemma, nodes.sentence),
        )

    def score(self, analysis: Analysis) -> Analysis:
        nodes, settings = analysis.nodes, self.settings
        if not analysis.sentences:
            return self._with(analysis, word_scores=np.zeros(0), scores=np.zeros(0))
        standing = standing_of(analysis, settings)
        weights = score.directed(network.weights(analysis), standing.depth[nodes.sentence], forward=settings.forward)
        word_scores = score.pagerank(weights, standing.restart, damping=settings.damping)
        scores = score.sentence_scores(word_scores, nodes.sentence, len(analysis.sentences), beta=settings.beta)
        scores *= standing.topicality * standing.fitness
        return self._with(analysis, word_scores=word_scores, scores=scores / scores.sum())

    def cluster(self, analysis: Analysis) -> Analysis:
        if not self.settings.topics:
            return self._with(analysis, topics=np.zeros(len(analysis.sentences), np.int64))
        analysis = self._with(analysis)
        topics = cluster.topics(cluster.similarity_of(analysis), analysis.scores, np.flatnonzero(~analysis.repeats))
        return self._with(analysis, topics=topics)

    def select(self, analysis: Analysis) -> Ranking:
        return select.select(self._with(analysis))

    def finish(self, analysis: Analysis) -> Ranking:
        """The stages after `embed`, which need no model."""
        return self.select(self.cluster(self.score(self.network(analysis))))

    def _with(self, analysis: Analysis, **results: Any) -> Analysis:
        return analysis.adding(settings=self.settings, **results)

    def _language(self, document: Document) -> str:
        return self.settings.language or languages.detect(document.text)

    def _parse(self, document: Document, language: str) -> Analysis:
        analysis = Analysis(document.id, language, self.settings, [document], [], Tokens.none())
        if not any(map(str.isalnum, document.text)):
            return analysis
        parser = self.toolkit(language).parser()
        sentences = parser.sentences(document)
        tokens = parser.tokens([sentence.text for sentence in sentences], coref=self.settings.coref)
        return replace(analysis, sentences=sentences, tokens=tokens)

    def _parse_ahead(self, document: Document) -> Analysis:
        language = self._language(document)
        if document.text.strip():
            load_ahead(self.toolkit(language), self.settings.topics)
        return self._parse(document, language)

    def _embed(self, analyses: Sequence[Analysis], query: str | None) -> list[Analysis]:
        """Embed documents of one language together."""
        toolkit = self.toolkit(analyses[0].language)
        if not any(analysis.sentences for analysis in analyses):
            return [self._with(analysis) for analysis in analyses]
        asked = self.ask(query, analyses[0].language)
        words = embed.word_vectors(analyses, toolkit.word_encoder())
        sentences = embed.sentence_vectors(analyses, toolkit.sentence_encoder())
        embedded = [
            self._with(analysis, word_vectors=own_words, sentence_vectors=own_sentences, query=asked)
            for analysis, own_words, own_sentences in zip(analyses, words, sentences, strict=True)
        ]
        if self.settings.similarity == "pairwise":
            scorer = toolkit.pair_scorer()
            return [a.adding(pair_scores=scorer.scores([s.text for s in a.sentences])) for a in embedded]
        return embedded

    def _rank_batch(self, batch: Sequence[Document | Failure], query: str | None) -> list[Ranking | Failure]:
        if len(batch) > 1 and not isinstance(
            results := Failure.or_result("", lambda: self._rank_together(batch, query)), Failure
        ):
            return results
        # Alone, or one by one to find the document at fault.
        return [
            d if isinstance(d, Failure) else Failure.or_result(d.id, partial(self.rank, d, query=query)) for d in batch
        ]

    def _rank_together(self, batch: Sequence[Document | Failure], query: str | None) -> list[Ranking | Failure]:
        """Keep a GPU fed: worker processes parse, and each language's documents share their passes."""
        results: dict[int, Ranking | Failure] = {p: d for p, d in enumerate(batch) if isinstance(d, Failure)}
        readable = {place: document for place, document in enumerate(batch) if isinstance(document, Document)}
        parse = Ranker(self.settings, replace(self.runtime, device="cpu")).parse
        parsed = streaming.in_processes(parse, list(readable.values()), self.runtime.threads or machine.cores())
        by_language: dict[str, dict[int, Analysis]] = defaultdict(dict)
        for place, analysis in zip(readable, parsed, strict=True):
            by_language[analysis.language][place] = analysis
        for group in by_language.values():
            results.update(zip(group, map(self.finish, self._embed(list(group.values()), query)), strict=True))
        return [results[place] for place in range(len(batch))]


def rank(
    source: Source | None = None, *, sentences: Iterable[str] | None = None, query: str | None = None, **options: Any
) -> Ranking:
    """Rank a text (a `str`), a file (a `Path`), or your own `sentences`. `options` are those of `Ranker.load`."""
    return Ranker.load(**options).rank(source, sentences=sentences, query=query)


def _size(document: Document | Failure) -> int:
    return 1 + (len(document.text) if isinstance(document, Document) else 0)
