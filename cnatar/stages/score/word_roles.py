"""What a word does in its sentence, as far as that bears on whether a summary would keep it."""

import re
from dataclasses import dataclass

import numpy as np

from cnatar.lexicons import lemmas
from cnatar.types.analysis import Analysis, Tokens
from cnatar.types.arrays import Bools, among

_NOUN_PHRASE = ("NOUN", "PROPN", "NUM", "ADJ", "ADP")
_DATELINE = re.compile(  # "LEEDS, England (Wire) -- ", of which the place or the agency is enough.
    r"(?=[A-Z]{3}|\()(?:[A-Z][\w.'’-]*,? ){0,6}(?:\([A-Z][\w .]{1,20}\) )?(?:--|[-–—]) "
)


@dataclass(frozen=True)
class Roles:
    """Each is (tokens,)."""

    aside: Bools
    """It stands in brackets or a dateline, or is the speaker's own "I", "we" or "you"."""
    attribution: Bools
    """It tells who said something, and not what they said."""
    outside_noun_phrase: Bools
    """It is no part of a noun phrase's substance. A summary keeps names and things, and rewords the rest."""


def roles_of(analysis: Analysis) -> Roles:
    tokens = analysis.tokens
    speaker = among(tokens.pos, "PRON") & (tokens.inflected("Person=1") | tokens.inflected("Person=2"))
    datelines = np.array([found.end() if (found := _DATELINE.match(s.text)) else 0 for s in analysis.sentences], int)
    aside = speaker | _in_brackets(tokens) | (tokens.start < datelines[tokens.sentence])

    if not tokens.parsed:  # Without a parse, the stop words stand for what lies outside noun phrases.
        return Roles(aside, np.zeros_like(aside), ~tokens.content)
    verbs = lemmas(analysis.language, "saying")
    said = among(tokens.dep, "ccomp")
    saying = tokens.governs(said) & among(tokens.dep, "ROOT") & among(tokens.lemma, *verbs)
    attribution = (_under(tokens, saying) & ~_under(tokens, said)) | _under(tokens, among(tokens.lemma, "accord"))
    return Roles(aside, attribution, ~among(tokens.pos, *_NOUN_PHRASE))


def _in_brackets(tokens: Tokens) -> Bools:
    step = among(tokens.lemma, "(", "[").astype(np.int64) - among(tokens.lemma, ")", "]")
    depth = np.concatenate([[0], np.cumsum(step)])
    first, last = (np.searchsorted(tokens.sentence, tokens.sentence, side=side) for side in ("left", "right"))
    return (depth[1:] > depth[first]) & (depth[1:] > depth[last])


def _under(tokens: Tokens, marked: Bools) -> Bools:
    """The marked tokens and all that depend on them."""
    while (more := marked[tokens.head] & ~marked).any():
        marked = marked | more
    return marked
