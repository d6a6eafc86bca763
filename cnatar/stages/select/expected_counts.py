"""How often a summary of the document would use each of its words and pairs of words."""

from dataclasses import dataclass

import numpy as np

from cnatar.stages.score.echoes import word_echoes
from cnatar.types.analysis import Analysis, Priors
from cnatar.types.arrays import Floats, Ints

FAINT = 0.05  # Added to scores whose mean is 1, so that no word is silenced by the network alone.


@dataclass(frozen=True)
class ExpectedCounts:
    sentence: Ints
    """(uses,): the sentence of each use of a term."""
    term: Ints
    """(uses,)"""
    expected: Floats
    """(terms,): each term's expected count in a summary."""
    lengths: Ints
    """(sentences,): in words, as the parser parts them."""
    merit: Floats
    """(sentences,): each one's, with the contrast softened."""


def expected_counts(analysis: Analysis, priors: Priors) -> ExpectedCounts:
    """Every use of a word votes for it. The votes are scaled to a summary whose length grows as the document's root."""
    tokens, settings = analysis.tokens, analysis.settings
    words = np.flatnonzero([any(map(str.isalnum, lemma)) for lemma in tokens.lemma])
    sentence = tokens.sentence[words]
    lengths = np.bincount(sentence, minlength=len(analysis.sentences))
    merit = (analysis.merits / analysis.merits.mean() + FAINT) ** settings.contrast
    # A long sentence shares its voice among more words.
    voices = merit * priors.location / np.maximum(lengths, 3) ** settings.contrast
    votes = voices[sentence] * (priors.vote_weight * _weights(analysis, priors))[words]
    votes *= settings.length * np.sqrt(len(words)) / (votes.sum() or 1)

    numbers: dict[str, int] = {}
    term = np.array([numbers.setdefault(name, len(numbers)) for name in _names(analysis, words)], np.int64)
    # A resolved pronoun votes for its antecedent, but tells the reader of a summary nothing.
    meant = term[np.searchsorted(words, tokens.referent[words]).clip(max=len(words) - 1)]
    first = np.flatnonzero((sentence[1:] == sentence[:-1]) & settings.phrases)
    pair = np.unique(term[first] * len(numbers) + term[first + 1], return_inverse=True)[1]
    # A pair is no likelier than its weaker word, and likelier if it recurs, as a set phrase does.
    pair_votes = settings.minor * np.minimum(votes[first], votes[first + 1]) * np.sqrt(np.bincount(pair))[pair]
    return ExpectedCounts(
        np.concatenate([sentence, sentence[first]]),
        np.concatenate([term, len(numbers) + pair]),
        np.concatenate([np.bincount(meant, votes, len(numbers)), np.bincount(pair, pair_votes)]),
        lengths,
        merit,
    )


def _weights(analysis: Analysis, priors: Priors) -> Floats:
    """What the network says of each token. A stop word counts as an ordinary node does."""
    nodes, settings, weights = analysis.nodes, analysis.settings, np.ones(len(analysis.tokens.sentence))
    if len(nodes.token):
        later = np.where(priors.furniture, -1, priors.depth).astype(np.int32)
        depth = priors.depth.astype(np.int32)
        echoes = word_echoes(analysis, lambda word, echo: (word != echo) & (later[echo] >= depth[word]))
        ranks = analysis.word_scores * len(nodes.token) + FAINT
        weights[nodes.token] = ranks**settings.contrast * np.exp(settings.echo * (echoes - echoes.mean()))
    return weights


def _names(analysis: Analysis, words: Ints) -> list[str]:
    """A content word's lemma, and any other word's spelling."""
    tokens = analysis.tokens
    named = (tokens.content & (tokens.referent == np.arange(len(tokens.referent)))).tolist()
    spans = zip(*(column[words].tolist() for column in (tokens.sentence, tokens.start, tokens.end)), strict=True)
    return [
        tokens.lemma[word] if named[word] else analysis.sentences[sentence].text[start:end].lower()
        for word, (sentence, start, end) in zip(words.tolist(), spans, strict=True)
    ]
