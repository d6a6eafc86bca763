"""Wordings that say the same, found by average linkage among the commonest."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from cnatar.opinions.selection.meanings import CLOSE, NEUTRAL, REWORDED, Meanings
from cnatar.opinions.selection.statements import Statement
from cnatar.opinions.words import is_description
from cnatar.types.arrays import Floats, Ints, best_first

WORDS, SAMPLE = 2000, 4000
"""Wordings of so many words in all are grouped, and so many wordings are read to find them: the cost stays linear."""
VARIANTS, NEIGHBOURS = 4, 14
"""So many are grouped of those in nearly the same words, and on one subject, which leaves room for rarer points."""
LIKELY, GROWTH = 2.0, 5
"""The guessed likeness at which a wording adds to a group's estimate, and how many times over such guesses may."""
SAME = 0.5
"""The least mean likeness within a group."""
JUDGED = 6
"""So many of a group's wordings are read in pairs by the judge."""
APART, REPEAT = 0.0, -2.5
"""A group is split where its parts agree less than the first, and two are joined if they agree more than the second."""
GAP = 8.0
"""Wordings are two points, too, if they agree this much less across than within."""
KIN, LOOSE = -2.0, -1.0
"""The likeness at which the judge is asked about two groups, and at which one wording joins a group unless opposed."""
_FAR = 20.0  # Above any likeness.

Said = Mapping[str, Sequence[Statement]]


@dataclass(frozen=True)
class Group:
    wordings: list[str]
    """The most typical first."""
    estimate: int
    """Of the reviews that it will turn out to have."""
    is_verdict: bool = False
    """All praise of the whole item that gives no reason is one group, and all such blame is another."""


def groups(said: Said, meanings: Meanings) -> Iterator[Group]:
    def reviews(texts: Iterable[str]) -> int:
        return len({statement.passage.review for text in texts for statement in said[text]})

    verdicts = [text for text in said if meanings.is_verdict(text)]
    texts = [text for text in said if not meanings.is_verdict(text)]
    if rows := _commonest(texts, said, meanings):
        common = [texts[row] for row in rows]
        labels = _linked(likeness := meanings.likeness(common, common), SAME)
        nearest = _nearest(texts, common, labels, meanings)
        nearest[rows] = labels
        for label in dict.fromkeys(labels):
            members = np.flatnonzero(labels == label)
            typical = likeness[np.ix_(members, members)].mean(1) + np.log(
                [len(said[common[place]]) for place in members]
            )
            wordings = [common[place] for place in members[best_first(typical)]]
            if _gives_no_reason(wordings, meanings):
                verdicts += [text for text in wordings if meanings.rates_item(text)]
            else:
                guessed = reviews(texts[row] for row in np.flatnonzero(nearest == label))
                yield Group(wordings, min(guessed, GROWTH * reviews(wordings)))

    for tones in meanings.tones(verdicts), -meanings.tones(verdicts):
        if own := [text for text, tone in zip(verdicts, tones, strict=True) if tone > 2 * NEUTRAL]:
            yield Group(own, reviews(own), is_verdict=True)


def _nearest(texts: Sequence[str], common: Sequence[str], labels: Ints, meanings: Meanings) -> Ints:
    """The label of the group that each text probably belongs to, or 0."""
    members = labels[:, None] == np.arange(labels.max() + 1)
    means = (members / np.maximum(members.sum(0), 1)).astype(np.float32)
    blocks = (texts[start : start + 2000] for start in range(0, len(texts), 2000))
    likeness = (meanings.likeness(block, common, guess=True) @ means for block in blocks)
    return np.concatenate([np.where(block.max(1) > LIKELY, block.argmax(1), 0) for block in likeness])


def _gives_no_reason(wordings: Sequence[str], meanings: Meanings) -> bool:
    """Whether all that they share is a verdict, as "a great phone for texting" and "a good starter phone" do."""
    reasons = Counter(stem for text in wordings for stem in meanings.reasons(text))
    shared = max(reasons.values(), default=0)
    general = meanings.names_item if len(wordings) > VARIANTS else meanings.rates_item
    return sum(map(general, wordings)) > len(wordings) / 2 >= shared


def refined(found: Sequence[Group], meanings: Meanings) -> list[Group]:
    """Vectors join "too big" to "too small", and miss some paraphrases. The judge parts the one and joins the other."""
    kept = [group for group in found if group.is_verdict]
    parts = [part for group in found if not group.is_verdict for part in _split(group, meanings)]
    for part in sorted(parts, key=lambda part: -len(part.wordings)):
        likeness = [-_FAR if own.is_verdict else meanings.likeness(part.wordings, own.wordings).mean() for own in kept]
        nearest = (place for place in np.argsort(likeness)[::-1][:2] if likeness[place] > KIN)
        if (same := next((place for place in nearest if _repeats(part, kept[place], meanings)), None)) is None:
            kept.append(part)
        else:
            kept[same] = replace(kept[same], wordings=kept[same].wordings + part.wordings)
    # Parts that each had a reason may have none in common.
    vague = [group for group in kept if not group.is_verdict and _gives_no_reason(group.wordings, meanings)]
    vague = vague if any(group.is_verdict for group in kept) else []
    ratings = [text for group in vague for text in group.wordings if meanings.rates_item(text)]
    return [_joined(group, ratings, meanings) if group.is_verdict else group for group in kept if group not in vague]


def _joined(verdict: Group, texts: Sequence[str], meanings: Meanings) -> Group:
    tones = meanings.tones(texts) * np.sign(meanings.tones(verdict.wordings[:1]))
    return replace(verdict, wordings=[*verdict.wordings, *compress(texts, tones > 2 * NEUTRAL)])


def _split(group: Group, meanings: Meanings) -> list[Group]:
    sample, rest = group.wordings[:JUDGED], group.wordings[JUDGED:]
    if len(sample) == 1:
        return [group]
    labels = _linked(agreement := meanings.agreement(sample, sample), max(APART, _closest(agreement) - GAP))
    parts = [
        [text for text, own in zip(sample, labels, strict=True) if own == label] for label in dict.fromkeys(labels)
    ]
    nearest = np.argmax([meanings.likeness(rest, part).mean(1) for part in parts], 0) if rest else []
    for text, part in zip(rest, nearest, strict=True):
        parts[part].append(text)
    return [replace(group, wordings=part) for part in parts]


def _repeats(part: Group, whole: Group, meanings: Meanings) -> bool:
    own, others = part.wordings[:3], whole.wordings[:3]
    if len(own) == 1 and len(others) == 3 and meanings.likeness(own, whole.wordings).mean() > LOOSE:
        # One wording beside so many is likelier a loose paraphrase than a point of its own.
        return bool(meanings.inferences(own * 3, others)[1].mean() < 0.7)
    within = min(_closest(meanings.agreement(texts, texts)) for texts in (own, others))
    # "Easy to clean" and "easy to open" are alike in one word only, so they must agree better. So must small groups.
    ours, theirs = (frozenset.intersection(*map(meanings.reasons, texts)) for texts in (own, others))
    doubtful = (ours & theirs and ours - theirs and theirs - ours) or len(others) < 3
    return bool(meanings.agreement(own, others).mean() > max(APART if doubtful else REPEAT, within - GAP))


def _closest(agreement: Floats) -> float:
    """How well a wording agrees with its nearest other, typically."""
    return float(np.median(np.where(np.eye(len(agreement)), -_FAR, agreement).max(1)))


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


def _linked(likeness: Floats, least: float) -> Ints:
    if len(likeness) == 1:
        return np.ones(1, np.int64)
    return np.asarray(fcluster(linkage(squareform(_FAR - likeness, checks=False), "average"), _FAR - least, "distance"))
