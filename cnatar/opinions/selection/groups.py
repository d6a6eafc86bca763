"""Wordings that say the same, found by average linkage among the commonest."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from cnatar.opinions.selection.meanings import BLOCK, CLOSE, NEUTRAL, REWORDED, Meanings
from cnatar.opinions.selection.statements import Statement
from cnatar.opinions.words import is_description
from cnatar.types.arrays import Floats, Ints, best_first

WORDS, SAMPLE = 2000, 4000
"""Wordings of so many words in all are grouped, and so many wordings are read to find them: the cost stays linear."""
VARIANTS, NEIGHBOURS = 4, 14
"""So many are grouped of those in nearly the same words, and on one subject, which leaves room for rarer points."""
LIKELY, GROWTH = 1.0, 5
"""The guessed likeness at which a wording adds to a group's estimate, and how many times over such guesses may."""
SAME = -2.9
"""Two groups are one if their mean likeness is over this, plus the log of the smaller one's size. A lone wording is
likelier a loose paraphrase than a point of its own, and two large groups are likelier two points."""
TWICE, NEVER_MET = 0.4, 1.0
"""A review makes one point twice TWICE as often as chance would have it. So groups that meet in a review are likelier
two points, and those that never do gain up to NEVER_MET in likeness."""

Said = Mapping[str, Sequence[Statement]]


@dataclass(frozen=True)
class Group:
    wordings: list[str]
    estimate: int
    """Of the reviews that it will turn out to have."""
    is_verdict: bool = False
    """All praise of the whole item that gives no reason is one group, and all such blame is another."""


def groups(said: Said, meanings: Meanings) -> Iterator[Group]:
    def reviews(texts: Iterable[str]) -> int:
        return len(reviews_of(texts, said))

    verdicts = [text for text in said if meanings.is_verdict(text)]
    texts = [text for text in said if not meanings.is_verdict(text)]
    if rows := _commonest(texts, said, meanings):
        common = [texts[row] for row in rows]
        meanings.centre_on(common)
        labels = _linked(meanings.likeness(common, common), *_meetings(common, said))
        nearest = _nearest(texts, common, labels, meanings)
        nearest[rows] = labels
        for label in dict.fromkeys(labels):
            wordings = list(compress(common, labels == label))
            if gives_no_reason(wordings, meanings):
                verdicts += [text for text in wordings if meanings.rates_item(text)]
                wordings = [text for text in wordings if not meanings.rates_item(text)]
            if wordings:
                guessed = reviews(texts[row] for row in np.flatnonzero(nearest == label))
                yield Group(wordings, min(guessed, GROWTH * reviews(wordings)))

    praise = meanings.tones(verdicts)
    for tones in praise, -praise:
        if own := [text for text, tone in zip(verdicts, tones, strict=True) if tone > NEUTRAL]:
            yield Group(own, reviews(own), is_verdict=True)


def reviews_of(texts: Iterable[str], said: Said) -> set[int]:
    return {statement.passage.review for text in texts for statement in said[text]}


def _nearest(texts: Sequence[str], common: Sequence[str], labels: Ints, meanings: Meanings) -> Ints:
    """The label of the group that each text probably belongs to, or 0."""
    members = labels[:, None] == np.arange(labels.max() + 1)
    means = (members / np.maximum(members.sum(0), 1)).astype(np.float32)
    blocks = (texts[start : start + BLOCK] for start in range(0, len(texts), BLOCK))
    likeness = (meanings.likeness(block, common, guess=True) @ means for block in blocks)
    return np.concatenate([np.where(block.max(1) > LIKELY, block.argmax(1), 0) for block in likeness])


def gives_no_reason(wordings: Sequence[str], meanings: Meanings) -> bool:
    """Whether all that they share is a verdict, as "a great phone for texting" and "a good starter phone" do."""
    reasons = Counter(stem for text in wordings for stem in meanings.reasons(text))
    shared = max(reasons.values(), default=0)
    general = meanings.names_item if len(wordings) > VARIANTS else meanings.rates_item
    return sum(map(general, wordings)) > len(wordings) / 2 >= shared


def _commonest(texts: Sequence[str], said: Said, meanings: Meanings) -> list[int]:
    """The short, quotable wordings that most others come close to. Stories and near verdicts give way to reasons."""
    rows = [row for row, text in enumerate(texts) if any(statement.quote for statement in said[text])]
    if sum(len(texts[row].split()) for row in rows) <= WORDS:
        return rows
    subjects = meanings.subjects(texts)
    step, uses = -(-len(texts) // SAMPLE), np.array([len(said[text]) for text in texts], np.float32)
    blocks = np.array_split(subjects[rows], -(-len(rows) // 1000))
    echoes = uses[rows] + step * np.concatenate(
        [(block @ subjects[::step].T > CLOSE) @ uses[::step] for block in blocks]
    )
    lengths = np.array([max(len(texts[row].split()), 8) for row in rows])
    echoes /= [1 if is_description(texts[row]) and not meanings.rates_item(texts[row]) else 4 for row in rows]
    kept, left = list[int](), WORDS
    for row in (rows[place] for place in best_first(echoes / lengths**2)):
        cosines = subjects[kept] @ subjects[row]
        if (cosines > REWORDED).sum() < VARIANTS and (cosines > CLOSE).sum() < NEIGHBOURS:
            kept.append(row)
            if (left := left - len(texts[row].split())) <= 0:
                break
    return kept


def _meetings(texts: Sequence[str], said: Said) -> tuple[Floats, Floats]:
    """How many reviews have both of two wordings, and how many would by chance. -> (texts, texts) each"""
    reviews = [reviews_of([text], said) for text in texts]
    met = np.array([[len(one & other) for other in reviews] for one in reviews], np.float32)
    return met, np.outer(met.diagonal(), met.diagonal()) / len(reviews_of(said, said))


def _linked(likeness: Floats, met: Floats, expected: Floats) -> Ints:
    """Each wording's group, from 1, by average linkage."""
    means, sizes, labels = likeness.copy(), np.ones(len(likeness), np.float32), np.arange(len(likeness))
    np.fill_diagonal(means, -np.inf)
    # The log ratio of two Poisson likelihoods, which adds up over the wordings of two groups.
    odds = met * math.log(TWICE) + (1 - TWICE) * expected
    while (scores := means + np.minimum(odds, NEVER_MET) - np.minimum.outer(*[np.log(sizes)] * 2)).max() > SAME:
        one, two = np.unravel_index(scores.argmax(), scores.shape)
        means[one] = means[:, one] = np.average(means[[one, two]], 0, sizes[[one, two]])
        means[two] = means[:, two] = -np.inf
        odds[one] = odds[:, one] = odds[one] + odds[two]
        sizes[one] += sizes[two]
        labels[labels == two] = one
    return labels + 1
