"""Stage 2: vectors for words and sentences. No later stage runs a model."""

from collections.abc import Sequence
from typing import Protocol

from cnatar.stages.embed.vectors import SentenceEncoder, WordEncoder, sentence_vectors, word_vectors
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
    words = word_vectors(analyses, encoders.word_encoder())
    sentences = sentence_vectors(analyses, encoders.sentence_encoder())
    embedded = [
        analysis.adding(word_vectors=own_words, sentence_vectors=own_sentences)
        for analysis, own_words, own_sentences in zip(analyses, words, sentences, strict=True)
    ]
    if analyses[0].settings.similarity != "pairwise":
        return embedded
    return [a.adding(pair_scores=encoders.pair_scorer().scores([s.text for s in a.sentences])) for a in embedded]
