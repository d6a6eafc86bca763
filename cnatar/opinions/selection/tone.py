"""Praise or complaint: a ridge regression from a statement's vector, fitted on these model-written examples.

A classifier trained on film reviews does worse: it takes "it is very quiet" and "it boils quickly" for complaints.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

import numpy as np

from cnatar.encoders import Encoder
from cnatar.opinions.selection.statements import NEGATION
from cnatar.opinions.words import content
from cnatar.types.arrays import Floats

RIDGE = 0.3
WORD = 0.2
"""What a word adds that is mostly praise, or mostly blame. The vectors do not know that "strong" is wanted."""

_WANTED = content(
    "fast quick quickly strong powerful spacious roomy huge plenty quiet silent silently soft thick sturdy"
)
_UNWANTED = content("slow weak loud noisy noise heavy thin low cheaply flimsy tiny short constantly odor stink leak")
_FAULTS = content("problem issue trouble complaint complain bad wrong disappoint regret beat better smell slip break")
_FAILS = re.compile(r"\b(?:won['’]?t|will not|no longer)\b", re.I)

_PRAISE = """
This is great. I love it. It works very well. Excellent quality. I am very happy with it. That is a real advantage.
No problems at all. It never fails. It is sturdy. It does the job. It is fast. It fits. It is simple to operate.
It doesn't get in the way. It takes no time. Well made. The price is low. It is gentle and smooth. It is handy.
I would buy it again. The place was spotless. It has lasted for years. It makes no mess. They were quick to help.
It is quiet. It heats quickly. It came early. It is light. It is true to size. It stays put. It is compact. Not bad.
It doesn't slip. There is no lag. It holds a charge. The picture is sharp. It saves me time. The seats are roomy.
It is close to everything. My kids enjoy it. It cured my headaches. The blade cuts cleanly. It dries in minutes.
I can't fault it. Nothing to complain about. The food was fresh. It is cozy. It pairs instantly. The story is moving.
It has many features. It doesn't wake the baby. The instructions are clear. It came well packed. It is as described.
The motor is powerful. The signal is strong. It cooks fast. It loads quickly. The trunk is large. The tank holds plenty.
It takes hardly any space. The fees are low. The resolution is high. The jet has plenty of force. It is never crowded.
"""
_COMPLAINTS = """
This is terrible. I hate it. It does not work well. Poor quality. I am very unhappy with it. That is a real drawback.
There is a problem. It often fails. It is flimsy. It stopped after a month. It is slow. It doesn't fit. It takes ages.
It is confusing to operate. It gets in the way. It could be better. It is a bit pricey. It is too wide. I sent it back.
The place was dirty. I wish it had more settings. It makes a mess. A part is missing. It is a little thin. It rattles.
It runs narrow. It drips. It freezes constantly. It came late. It dents easily. It nags me all the time. The seam split.
The paint peeled. The hinge cracked. It shrank in the wash. It rusted. The glue came undone. It wobbles. It gets hot.
The traffic woke me up. It gave me a rash. The signal is weak. It loses its charge. The seats are cramped. Not great.
The strap snapped. It arrived damaged. Nobody answered. The food was bland. It is locked. The story drags. It buzzes.
It is full of bugs. The bristles shed. It clogs. The lining wore through. It is hard to open. Save your money.
The fan has hardly any power. The paper tears easily. It wears out quickly. The flow is very low.
The lamp gives hardly any light. The tap has no force. The memory is low. There is barely any padding. It has no bass.
There is little storage. The resolution is low. The heater was feeble. The fees are high. The pool was tiny. It lags.
It feels cheap. It is cheaply built. It leaves an aftertaste. No case is included. It bends easily. It runs big.
It won't turn on. It will not recharge. It does not connect. It can't be adjusted. It no longer syncs. It never arrived.
It doesn't charge up. Now it won't start.
"""
_NEUTRAL = """
I ordered it last week. It is in the living room. I got it for my son. It is blue. I have two of them. We came by train.
It comes in a box. I use it in the morning. This is the second model. I am six feet tall. I saw it online.
It has a button on the side. We stayed for three days. My wife chose it. I opened the package. It was a birthday gift.
I am still trying it out. I am with another carrier. It is set in the past. I have had it for a year. I called them.
I bought it for her swimming lessons. I wear it outside. We were there on business.
It is made of steel. I plugged it in. This is my third pair. I got it for work. A colleague showed me his.
I gave one to my aunt. I compared a few brands. We have a large family. This is my first time writing one of these.
"""


@cache
def regression(encoder: Encoder) -> Callable[[Sequence[str], Floats], Floats]:
    """A function from texts and their vectors to their tones: about -1 for a complaint, and 1 for praise."""
    kinds = [[f"{text.strip()}." for text in own.split(".")[:-1]] for own in (_COMPLAINTS, _NEUTRAL, _PRAISE)]
    vectors = encoder.sentences([text for kind in kinds for text in kind])
    tones = np.repeat([-1, 0, 1], [len(kind) for kind in kinds])
    centred = vectors - (centre := vectors.mean(0))
    weights = np.linalg.solve(centred @ centred.T + RIDGE * np.eye(len(tones)), tones)
    direction = (weights @ centred).astype(np.float32)
    return lambda texts, vectors: (vectors - centre) @ direction + _by_words(texts)


def _by_words(texts: Sequence[str]) -> Floats:
    return WORD * np.array([_leaning(text) for text in texts], np.float32)


@lru_cache(maxsize=1 << 16)
def _leaning(text: str) -> int:
    stems = content(text)
    leaning = -1 if "too" in stems else bool(stems & _WANTED) - bool(stems & _UNWANTED)
    if NEGATION.search(text):  # What is denied is mostly something wanted, unless it is plainly a fault.
        return -leaning or (1 if stems & _FAULTS else -3 if _FAILS.search(text) else -1)
    return leaning
