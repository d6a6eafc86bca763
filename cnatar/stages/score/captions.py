"""Captions that nothing marks as such. An English report tells events in the past, and a caption in the present."""

import numpy as np

from cnatar.types.analysis import Analysis
from cnatar.types.arrays import Bools, among

PAST = 0.3  # The share of its main verbs by which a document is a report of events.
LONGEST = 32  # Words.

_SEEN = (  # What a camera can catch someone doing.
    "stand sit lie walk stroll march ride wait watch listen pose smile laugh wave gesture pause celebrate cheer shout "
    "chant protest kiss hug embrace greet mourn grieve pray gather inspect patrol battle speak arrive attend visit"
)
_DAYS = (
    "monday tuesday wednesday thursday friday saturday sunday "
    "january february march april june july august september october november december"
)
_TIMELESS = (  # States, schedules and what documents say, all of which take the present in any prose.
    "be have say come go meet face remain include contain mean need want expect hope plan seem start begin end open "
    "close run last expire continue resume return follow mark fall turn host travel play accuse allege claim cite call"
)
_HABIT = "every each usually often always never typically regularly sometimes still now"


def unmarked_captions(analysis: Analysis) -> Bools:
    """Whether each sentence shows a moment in the simple present, as "A diver checks the pier on Monday" does."""
    tokens, sources, having = analysis.tokens, analysis.sources, analysis.having
    root = among(tokens.dep, "ROOT")
    past = having(root & tokens.inflected("Tense=Past"))
    reported = (np.bincount(sources, past) >= PAST * np.bincount(sources))[sources]
    reported &= np.diff(sources, prepend=-1) == 0  # An opening sentence may set a scene of its own.
    simple = root & among(tokens.pos, "VERB") & tokens.inflected("Tense=Pres", "VerbForm=Fin")
    simple &= ~tokens.governs(among(tokens.dep, "aux", "ccomp", "xcomp")) & ~among(tokens.lemma, *_TIMELESS.split())
    day = among(tokens.lemma, *_DAYS.split()) & among(tokens.dep, "npadvmod", "pobj")
    moment = day | (among(tokens.lemma, "during", "after") & simple[tokens.head])
    shown = having(simple & among(tokens.lemma, *_SEEN.split())) | (having(simple) & having(moment))
    spoken = having(tokens.inflected("Person=1") | tokens.inflected("Person=2") | among(tokens.lemma, '"', "”"))
    return shown & reported & ~spoken & ~having(among(tokens.lemma, *_HABIT.split())) & (analysis.lengths <= LONGEST)
