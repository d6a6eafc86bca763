"""Which sentences point at something that they do not name."""

import numpy as np

from cnatar.lexicons import lemmas
from cnatar.types.analysis import Analysis
from cnatar.types.arrays import Bools, among, places_in_runs

_EMPTY = ("expl", "expl:subj", "expl:comp", "expl:pass", "expl:pv", "ep")


def dangling(analysis: Analysis) -> Bools:
    """A pronoun comes before any noun, or "this" with a noun that is new to the sentence. It takes a parse."""
    tokens, language = analysis.tokens, analysis.language
    if not tokens.parsed:
        return np.zeros(len(analysis.sentences), bool)
    pointing = among(tokens.lemma, *lemmas(language, "pointing"))
    nouns_before = places_in_runs(tokens.sentence, among(tokens.pos, "NOUN", "PROPN"))[0]
    # "It is hard to say" and "those who stayed" point forward.
    forward = tokens.governs(among(tokens.dep, "relcl", "prep")) | among(tokens.dep, *_EMPTY)
    forward |= among(tokens.lemma, "it") & tokens.governs(among(tokens.dep, "xcomp", "ccomp"))[tokens.head]
    pronoun = among(tokens.pos, "PRON") & (pointing | tokens.inflected("Person=3")) & (nouns_before == 0) & ~forward
    pronoun &= ~among(tokens.lemma, *lemmas(language, "impersonal"))

    # A name, such as "this Charter", is of the document itself or needs no more.
    needless = among(tokens.lemma, *lemmas(language, "present")) | ~among(tokens.pos, "NOUN")
    determiner = pointing & among(tokens.pos, "DET", "ADJ") & ~needless[tokens.head]
    for place in np.flatnonzero(determiner).tolist():
        first = np.searchsorted(tokens.sentence, tokens.sentence[place])
        determiner[place] = tokens.lemma[tokens.head[place]] not in tokens.lemma[first:place]
    return analysis.having(pronoun | determiner)
