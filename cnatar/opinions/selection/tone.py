"""Praise or complaint: a logistic regression on a statement's vector, and on a few words that the vector misreads.

A classifier trained on film reviews does worse: it takes "it is very quiet" and "it boils quickly" for complaints.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.special import softmax

from cnatar.opinions.selection import fitted
from cnatar.opinions.selection.statements import NEGATION
from cnatar.opinions.words import content
from cnatar.types.arrays import Floats

WORD = 0.3
"""The scale of the words' leaning beside the vector's entries."""

_WANTED = content("fast quick quickly strong spacious roomy huge plenty quiet silent silently soft thick sturdy")
_UNWANTED = content("slow weak loud noisy noise heavy thin low cheaply flimsy tiny short constantly odor stink leak")
_FAULTS = content("problem issue trouble complaint complain bad wrong disappoint regret beat better smell slip break")
_FAILS = re.compile(r"\b(?:won['’]?t|will not|no longer)\b", re.I)


def tones(texts: Sequence[str], vectors: Floats) -> Floats:
    """The chance that each is praise, less the chance that it is a complaint."""
    odds = features(texts, vectors - fitted.CENTRE) @ fitted.WEIGHTS + fitted.BIASES
    chances = softmax(np.pad(odds, ((0, 0), (1, 0))), axis=1)
    return np.asarray(chances[:, 2] - chances[:, 1])


def features(texts: Sequence[str], centred: Floats) -> Floats:
    """(texts, d) -> (texts, d + 2)"""
    return np.column_stack([centred, WORD * np.array([_leaning(text) for text in texts], np.float32).reshape(-1, 2)])


@lru_cache(maxsize=1 << 16)
def _leaning(text: str) -> tuple[int, bool]:
    """The sign of its telling words, and whether it tells of a failure."""
    stems = content(text)
    leaning = -1 if "too" in stems else bool(stems & _WANTED) - bool(stems & _UNWANTED)
    if not NEGATION.search(text):
        return leaning, False
    # What is denied is mostly something wanted, unless it is plainly a fault.
    leaning = -leaning or (1 if stems & _FAULTS else -1)
    return leaning, leaning < 0 and bool(_FAILS.search(text))
