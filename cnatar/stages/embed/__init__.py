"""Stage 2: vectors for words and sentences. No later stage runs a model."""

from collections.abc import Sequence
from typing import Protocol

from cnatar.stages.embed.vectors import SentenceEncoder, WordEncoder, vectors
from cnatar.types.analysis import Analysis
from cnatar.types.arrays import Floats


class PairScorer(Protocol):
    def scores(self, texts: Sequence[str]) -> Floats: ...


class Encoders(Protocol):
    def word_encoder(self) -> WordEncoder: ...
    def sentence_encoder(self) -> SentenceEncoder: ...
    def pair_scorer(self) -> PairScorer: ...


def embed(analyses: Sequence[Analysis], encoders: Encoders) -> list[Analysis]:
    """Documents of one language and the same settings, which share the encoders' passes."""
    if not any(analysis.sentences for analysis in analyses):
        return list(analyses)
    found = vectors(analyses, encoders.word_encoder(), encoders.sentence_encoder())
    return [
        score_pairs(analysis.adding(word_vectors=words, sentence_vectors=sentences), encoders)
        for analysis, (words, sentences) in zip(analyses, found, strict=True)
    ]


def score_pairs(analysis: Analysis, encoders: Encoders) -> Analysis:
    """Under `similarity="pairwise"`, score every pair of sentences, unless that is done. Merging makes new pairs."""
    if analysis.settings.similarity != "pairwise" or len(analysis.pair_scores) == len(analysis.sentences):
        return analysis
    return analysis.adding(pair_scores=encoders.pair_scorer().scores([s.text for s in analysis.sentences]))
