"""What a summary of these reviews is likely to say: the expected count of each word and word pair in it.

A term is likelier the more reviewers use it, and the more it comes up in statements about the thing rather than in
the reviewer's own story. The constants were chosen on the 28 development products of the Amazon summaries.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np

from cnatar.opinions.text import Passage, is_prose
from cnatar.opinions.words import NARRATIVE, content, is_personal, stems
from cnatar.stages.select.poisson import Gains

LENGTH = 50.0
"""The words of the summary aimed at. The best overlap with it is somewhat longer."""
PERSONAL_SENTENCE, NARRATIVE_WORD, PAIR = 0.4, 0.3, 0.4
"""What these count for, beside an impersonal sentence's other words."""
USES = 0.6
"""A term's weight grows with this power of its uses, and in step with the number of reviews that have it."""
BACKGROUND = 0.35
"""The share of a summary's words that any product's would have."""
REDUNDANCY = 0.5
"""A sentence is not added if over this share of its claim has been said."""
OVERHEAD = 0.5
"""In words. It favours whole thoughts over scraps."""
ROUGH_COST = 3.0
"""Charged as extra words, for careless typing."""
BREVITY = 1.1
"""A sentence is added only if it raises the expected overlap this many times faster than it has to."""
READ, SHORTLIST = 80, 1000
"""The sentences of an item that RecurSum reads, and those that they are chosen from. It is trained on up to 50."""
COMMON_TERMS = 20_000
_COMMONEST = (
    "the a it and is to for this you are of good not use great with but in on well as they be s that very if or can "
    "fit work these recommend product up easy so look has have your t at will than price overall make size does "
    "comfortable there little keep an also take need may from do any all when them quality perfect might small nice"
)
_COMMONEST_PAIRS = (
    "it is, is a, to use, it s, if you, easy to, a good, and the, a great, this is, has a, for the, a little, "
    "they are, the price, in the, and it, it has, can be, this product, for a"
)
COMMON = {
    " ".join(stems(term)): first / rank**0.6
    for first, ranked in ((0.08, _COMMONEST.split()), (0.03, _COMMONEST_PAIRS.split(",")))
    for rank, term in enumerate(ranked, 1)
}
"""The rates of the terms that a summary of anything has, falling with their rank."""


def terms(text: str) -> list[str]:
    """A sentence's stems, then its pairs of stems."""
    own = stems(text)
    return own + [f"{first} {second}" for first, second in pairwise(own)]


def background(sentences: Iterable[str]) -> dict[str, float]:
    """The commonest terms of impersonal sentences, each with its rate a word."""
    counts = Counter(term for sentence in sentences if not is_personal(sentence) for term in terms(sentence))
    total = sum(count for term, count in counts.items() if " " not in term)
    return {term: round(count / total, 6) for term, count in counts.most_common(COMMON_TERMS)}


class Consensus:
    def __init__(self, passages: Sequence[Passage], common: Mapping[str, float]) -> None:
        weights: defaultdict[str, float] = defaultdict(float)
        reviews: defaultdict[str, set[int]] = defaultdict(set)
        sizes = Counter(passage.review for passage in passages)
        for passage in passages:
            # A long review has more to say, but not in proportion.
            weight = (PERSONAL_SENTENCE if is_personal(passage.text) else 1) / math.sqrt(sizes[passage.review])
            for term in terms(passage.text):
                weights[term] += weight
                reviews[term].add(passage.review)
        for term in weights:
            weights[term] = weights[term] ** USES * len(reviews[term])
        total = sum(weight for term, weight in weights.items() if " " not in term)
        self._rates = {term: weight / total for term, weight in weights.items()}
        self.common = common

    def expected(self, term: str) -> float:
        rate = (1 - BACKGROUND) * self._rates.get(term, 0) + BACKGROUND * self.common.get(term, 0)
        rate *= PAIR if " " in term else 1
        return LENGTH * rate * (1 if NARRATIVE.isdisjoint(term.split()) else NARRATIVE_WORD)

    def density(self, text: str) -> float:
        """Roughly the share of a sentence that such a summary would have."""
        return math.fsum(-math.expm1(-self.expected(term)) for term in set(terms(text))) / (cost(text) + OVERHEAD)

    def representative(self, passages: Sequence[Passage]) -> list[Passage]:
        """At most READ sentences that say what most reviews say, without all saying the same, in the reviews' order."""
        if len(passages) <= READ:
            return list(passages)
        distinct = {passage.text.casefold(): number for number, passage in reversed(list(enumerate(passages)))}
        claims = {number: content(passages[number].text) for number in distinct.values()}
        worth = {word: self.expected(word) for claim in claims.values() for word in claim}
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

    def order(self, texts: Sequence[str], first: Sequence[int] = (), *, to_the_end: bool = False) -> Iterator[int]:
        """After `first`, greedily, the texts that raise the expected F-measure against that summary. None repeats.

        With `to_the_end`, those that lower it follow.
        """
        if not texts:
            return
        numbers: dict[str, int] = {}
        uses = [(row, numbers.setdefault(term, len(numbers))) for row, text in enumerate(texts) for term in terms(text)]
        sentence, term = np.array(uses, np.int64).reshape(-1, 2).T
        gains = Gains(sentence, term, np.array([self.expected(term) for term in numbers]), len(texts))
        costs = np.array([cost(text) for text in texts])
        claims = [content(text) or frozenset(stems(text)) for text in texts]
        hits, size, said, fresh = 0.0, LENGTH, set[str](), np.ones(len(texts), bool)
        for place in range(len(texts)):
            best = (
                first[place]
                if place < len(first)
                else int((fresh * gains.values / (costs + OVERHEAD) + fresh).argmax())
            )
            pays = to_the_end or gains.values[best] / costs[best] >= BREVITY * hits / size
            if place >= len(first) and not (fresh[best] and pays):
                return
            yield best
            hits, size, said = hits + gains.values[best], size + costs[best], said | claims[best]
            fresh &= [len(own & said) <= REDUNDANCY * len(own) and not claims[best] <= own for own in claims]
            gains.spend(best)


def cost(text: str) -> float:
    return len(stems(text)) + ROUGH_COST * (not is_prose(text))
