"""Praise that its own review takes back, as in "It worked well. Then it died.", is no praise."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from cnatar.opinions.selection.meanings import CLOSE, NEUTRAL, Meanings
from cnatar.opinions.selection.statements import Statement

REACH = 4
"""A statement is compared with this many of the later ones that tell of a change."""

_PAST = re.compile(
    r"\b(?:worked|loved|liked|enjoyed|seemed|lasted|(?:was|were) (?:\w+ )?(?:working|happy|excited))\b", re.I
)
_WAS = re.compile(r"\b(?:was|were|\w{3,}ed)\b", re.I)
_ENDED = re.compile(r"\b(?:until|till|for (?:\w+ ){0,4}(?:minute|hour|day|week|month|while|bit)s?)\b", re.I)
_LASTS = re.compile(r"\b(?:has|have|[’']ve|lasted|stayed)\b", re.I)
_TURNED = re.compile(r"\b(?:then|now|update|edit|over time|later|eventually|no longer|any ?more)\b", re.I)
_CHANGED = re.compile(r"\b(?:after|within|stopped|died|broke|quit|failed|returned)\b", re.I)


class Retractions:
    """It reads a review only when asked about it, since few of a large item's statements are ever counted."""

    def __init__(self, statements: Sequence[Statement], meanings: Meanings) -> None:
        self._meanings = meanings
        self._unread = {review: list(own) for review, own in groupby(statements, lambda one: one.passage.review)}
        self._doubts: defaultdict[Statement, list[Statement | None]] = defaultdict(list)
        meanings.subjects([meanings.unnamed(statement.text) for statement in statements])  # In one batch, for speed.

    def undone(self, statements: Sequence[Statement]) -> set[Statement]:
        """Those that are praise, and have an end or a later complaint that undoes them."""
        for review in (statement.passage.review for statement in statements):
            for earlier, later in _doubts(self._unread.pop(review, []), self._meanings):
                self._doubts[earlier].append(later)
        doubted = self._tones([statement for statement in statements if statement in self._doubts])
        pairs = [(one, later) for one, tone in doubted.items() if tone > 0 for later in self._doubts[one]]
        tones = self._tones([later for _, later in pairs if later])
        return {praise for praise, later in pairs if not later or tones[later] < -NEUTRAL}

    def _tones(self, statements: Sequence[Statement]) -> dict[Statement, float]:
        tones = self._meanings.tones([self._meanings.unnamed(statement.text) for statement in statements])
        return dict(zip(statements, tones, strict=True))


def _doubts(review: list[Statement], meanings: Meanings) -> Iterator[tuple[Statement, Statement | None]]:
    """Each statement with a later one that may undo it, or with None if it names its own end."""
    changes: list[Statement] = []
    for statement in reversed(review):
        past = _WAS.search(statement.text)
        if past and _ENDED.search(statement.text, past.end()) and not _LASTS.search(statement.text):
            yield statement, None
        yield from ((statement, later) for later in changes[-REACH:] if _may_undo(later, statement, meanings))
        if _TURNED.search(statement.passage.text) or _CHANGED.search(statement.text):
            changes.append(statement)


def _may_undo(later: Statement, earlier: Statement, meanings: Meanings) -> bool:
    """Whether the earlier one is of a time that has passed, or of the whole item, or of the same subject."""
    if _PAST.search(earlier.text) or meanings.is_verdict(re.sub(r"\b[Ww]orks\b", "", earlier.text)):
        return True
    turned = _TURNED.search(later.passage.text)
    if turned and _WAS.search(earlier.text):
        return True
    first, second = meanings.subjects([meanings.unnamed(later.text), meanings.unnamed(earlier.text)])
    return bool(first @ second > (0.8 if turned else 1) * CLOSE)
