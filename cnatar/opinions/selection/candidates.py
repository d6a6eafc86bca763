"""Which sentences may be printed, each with its evidence, and which of them are."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import compress
from typing import NamedTuple

from cnatar.opinions.selection.clauses import clauses
from cnatar.opinions.selection.consensus import Consensus, cost, terms
from cnatar.opinions.selection.fluency import follows_phrasing, is_fluent
from cnatar.opinions.selection.support import Evidence
from cnatar.opinions.text import Passage, tidy
from cnatar.opinions.words import content, is_personal, words

READ = 80
"""The sentences of an item that the model reads. Training instances have up to 50."""
SHORTLIST = 1000

Check = Callable[[Sequence[tuple[str, str]]], list[bool]]


class Candidate(NamedTuple):
    text: str
    quoted: bool
    evidence: tuple[Passage, ...]
    whole: bool = False
    """A whole sentence of a review, which needs no check."""

    @property
    def inference(self) -> tuple[str, str]:
        """What the judge is given: the evidence, and the claim."""
        return " ".join(tidy(passage.text) for passage in self.evidence), self.text


def representative(passages: list[Passage], consensus: Consensus) -> list[Passage]:
    """At most READ sentences that say what most reviews say, without all saying the same, in the reviews' order."""
    if len(passages) <= READ:
        return passages
    distinct = {passage.text.casefold(): number for number, passage in reversed(list(enumerate(passages)))}
    claims = {number: content(passages[number].text) for number in distinct.values()}
    worth = {word: consensus.expected(word) for claim in claims.values() for word in claim}
    costs = {number: cost(passages[number].text) + 5 for number in claims}

    def value(number: int) -> float:
        return math.fsum(worth[word] for word in claims[number]) / costs[number]

    left = sorted(claims, key=value, reverse=True)[:SHORTLIST]
    chosen: list[int] = []
    while left and len(chosen) < READ:
        chosen.append(best := max(left, key=value))
        left.remove(best)
        for word in claims[best]:
            worth[word] *= 0.8
    return [passages[number] for number in sorted(chosen)]


def quotations(passages: Iterable[Passage]) -> list[Candidate]:
    return [Candidate(tidy(passage.text), True, (passage,), whole=True) for passage in passages]


def excerpts(passages: Iterable[Passage]) -> list[Candidate]:
    found = (Candidate(clause, True, (passage,)) for passage in passages for clause in clauses(passage.text))
    return [candidate for candidate in found if not is_personal(candidate.text)]


def rewordings(decoded: Iterable[str], passages: Sequence[Passage], common: Mapping[str, float]) -> list[Candidate]:
    """The decoded sentences that read well and stay near the reviews' words."""
    sources = Evidence(passages)
    known = {term for passage in passages for term in terms(passage.text)} | common.keys()
    fluent = (text for text in decoded if is_fluent(text, known))
    found = [Candidate(text, False, evidence) for text in fluent if (evidence := sources.of(text))]
    found = [one for one in found if follows_phrasing(one.text, one.inference[0])]
    # What the decoder merely copied is the reviewer's, and is marked so.
    return [one._replace(quoted=_is_run(one.text, one.evidence[0].text)) for one in found]


def _is_run(part: str, whole: str) -> bool:
    return f" {' '.join(words(part))} " in f" {' '.join(words(whole))} "


def choose(candidates: Sequence[Candidate], consensus: Consensus, check: Check) -> list[Candidate]:
    """The best set of whole or supported candidates. Only those that would be printed are put to `check`."""
    backed = {candidate for candidate in candidates if candidate.whole}
    while True:
        best = [candidates[number] for number in consensus.choose([candidate.text for candidate in candidates])]
        if not (due := [candidate for candidate in best if candidate not in backed]):
            return best
        backed.update(compress(due, check([candidate.inference for candidate in due])))
        candidates = [candidate for candidate in candidates if candidate in backed or candidate not in due]


def in_order(chosen: Sequence[Candidate], consensus: Consensus, reviews: Sequence[str]) -> list[Candidate]:
    """First one that speaks of the whole thing in the commonest words; then as reviewers put them, verdicts last."""

    def generality(candidate: Candidate) -> tuple[bool, bool, bool, float]:
        claim, opening = content(candidate.text), words(candidate.text)[0]
        shared = math.fsum(map(consensus.expected, claim)) / (len(claim) + 1)
        return opening in ("this", "these"), not is_personal(candidate.text), opening in ("it", "they", "the"), shared

    def place(candidate: Candidate) -> float:
        source, review = candidate.evidence[0].source, reviews[candidate.evidence[0].review]
        return (review.find(source) + len(source) / 2) / len(review)

    first = max(chosen, key=generality)
    return [first, *sorted((candidate for candidate in chosen if candidate is not first), key=place)]
