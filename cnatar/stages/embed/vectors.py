"""What the encoders read, and whose vectors they give."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from cnatar.types.analysis import Analysis
from cnatar.types.arrays import Floats, Ints


class WordEncoder(Protocol):
    def words(self, texts: Sequence[str], text_of: Ints, starts: Ints, ends: Ints) -> Floats: ...


class SentenceEncoder(Protocol):
    def sentences(self, texts: Sequence[str]) -> Floats: ...


def word_vectors(analyses: Sequence[Analysis], encoder: WordEncoder) -> list[Floats]:
    """Each analysis's (nodes, d), from one call of the encoder. A sentence that recurs is encoded once."""
    numbers: dict[str, int] = {}
    words = []
    for analysis in analyses:
        texts, starts, ends = resolved(analysis)
        read, sentence = np.unique(analysis.nodes.sentence, return_inverse=True)
        text_of = np.array([numbers.setdefault(texts[place], len(numbers)) for place in read.tolist()], np.int64)
        words.append((text_of[sentence], starts, ends))
    vectors = encoder.words(list(numbers), *map(np.concatenate, zip(*words, strict=True)))
    return np.split(vectors, np.cumsum([len(analysis.nodes.token) for analysis in analyses[:-1]], dtype=np.int64))


def sentence_vectors(analyses: Sequence[Analysis], encoder: SentenceEncoder) -> list[Floats]:
    """Each analysis's (sentences, d), likewise."""
    numbers: dict[str, int] = {}
    places = [[numbers.setdefault(s.text, len(numbers)) for s in analysis.sentences] for analysis in analyses]
    vectors = encoder.sentences(list(numbers))
    return [vectors[own] for own in places]


def resolved(analysis: Analysis) -> tuple[list[str], Ints, Ints]:
    """The sentences with each resolved pronoun spelled as its antecedent's head word, and the nodes' spans in them."""
    tokens = analysis.tokens
    texts = [sentence.text for sentence in analysis.sentences]
    starts, ends = tokens.start.copy(), tokens.end.copy()
    for pronoun in np.flatnonzero(tokens.referent != np.arange(len(tokens.referent))).tolist():
        referent, sentence = tokens.referent[pronoun], tokens.sentence[pronoun]
        name = analysis.sentences[tokens.sentence[referent]].text[tokens.start[referent] : tokens.end[referent]]
        spelled = name + "'s" if tokens.dep[pronoun] == "poss" else name
        texts[sentence] = texts[sentence][: starts[pronoun]] + spelled + texts[sentence][ends[pronoun] :]
        later = slice(pronoun + 1, np.searchsorted(tokens.sentence, sentence, side="right"))
        growth = len(spelled) - (ends[pronoun] - starts[pronoun])
        starts[later] += growth
        ends[later] += growth
        ends[pronoun] = starts[pronoun] + len(name)
    return texts, starts[analysis.nodes.token], ends[analysis.nodes.token]
