"""What the encoders read, and whose vectors they give."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Protocol

import numpy as np

from cnatar.types.analysis import Analysis
from cnatar.types.arrays import Floats, Ints


class WordEncoder(Protocol):
    def words(self, texts: Sequence[str], text_of: Ints, starts: Ints, ends: Ints) -> Floats | Ints: ...
    def words_and_sentences(
        self, texts: Sequence[str], text_of: Ints, starts: Ints, ends: Ints
    ) -> tuple[Floats | Ints, Floats]: ...


class SentenceEncoder(Protocol):
    def sentences(self, texts: Sequence[str]) -> Floats: ...


def vectors(
    analyses: Sequence[Analysis], of_words: WordEncoder, of_sentences: SentenceEncoder
) -> list[tuple[Floats | Ints, Floats]]:
    """Each analysis's (nodes, d) and (sentences, d'). A sentence that recurs is encoded once.

    An encoder that serves for both reads each sentence once, unless a pronoun in it has been spelled out.
    """
    written: dict[str, int] = {}
    places = [[written.setdefault(s.text, len(written)) for s in analysis.sentences] for analysis in analyses]
    shared = of_words == of_sentences
    read, spans = dict(written) if shared else {}, []
    for analysis in analyses:
        texts, starts, ends = resolved(analysis)
        worded, sentence = np.unique(analysis.nodes.sentence, return_inverse=True)
        text_of = np.array([read.setdefault(texts[place], len(read)) for place in worded.tolist()], np.int64)
        spans.append((text_of[sentence], starts, ends))
    columns = map(np.concatenate, zip(*spans, strict=True))
    if shared:
        words, sentences = of_words.words_and_sentences(list(read), *columns)
    else:
        words, sentences = of_words.words(list(read), *columns), of_sentences.sentences(list(written))
    stops = accumulate(len(analysis.nodes.token) for analysis in analyses)
    return [(words[a:b], sentences[own]) for (a, b), own in zip(pairwise([0, *stops]), places, strict=True)]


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
