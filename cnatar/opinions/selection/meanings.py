"""What statements mean, as vectors: how alike two are, and whether one is praise or a complaint."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from cnatar import encoders
from cnatar.errors import SetupError
from cnatar.opinions.selection import fitted, tone
from cnatar.opinions.selection.statements import Statement
from cnatar.opinions.words import FUNCTION, content, words
from cnatar.settings import Runtime
from cnatar.types.arrays import Floats, unit

SUBJECTS = "sentence-transformers/all-MiniLM-L6-v2"
"""Its vectors tell what a statement is about."""
CLAIMS = "sentence-transformers/sentence-t5-base"
"""Its vectors tell what is said of that, and in what tone."""
JUDGE = "cross-encoder/nli-MiniLM2-L6-H768"
MODELS = SUBJECTS, CLAIMS, JUDGE
ABOUT, NEAR, CLOSE, REWORDED = 0.32, 0.3, 0.55, 0.75
"""Cosines of subjects: on a query's aspect, worth comparing, probably one point, and nearly the same words."""
NEUTRAL = 0.4
"""A tone within this of zero is neither praise nor complaint."""
GUESS_RIDGE = 0.5
BLOCK = 2000
"""So many guessed vectors are held at once."""
PRIOR = 14
"""With so many wordings, half of what they share is discounted. Fewer may all make one point."""
CLAIM, SUBJECT, OPPOSED, BASE = 8.5, 4.0, 4.0, -3.1
"""The weights of the two cosines and of opposite tones, and the intercept, in the log odds that two statements make one
point."""
WIDE, WORDINGS = 0.11, 45
"""A direction in which an item's wordings have this variance counts half in a cosine. Fewer than WORDINGS tell less of
the variance, so they are discounted less."""
AXES = 50
"""So many of the widest directions are discounted. The others would hardly change."""

_RATINGS = content(
    "great good nice excellent awesome amazing perfect fantastic wonderful best superb decent outstanding lovely "
    "brilliant terrific incredible fabulous delightful fine ok okay alright bad terrible awful horrible worst poor"
)
_VERDICT = _RATINGS | content(
    "i we my our me am m ve very really so just absolutely totally overall over all far pretty quite super such what "
    "much real truly simply highly definitely extremely love like enjoy hate ever happy pleased satisfied glad "
    "disappointed unhappy not no t don didn isn wasn recommend product item purchase buy again thing one device unit "
    "itself everything about new little star five junk garbage crap piece suck complaint anyone everyone thank "
    "lot indeed stay experience"
)
_NO_NAMES = FUNCTION | set(words("one time year week month morning price point feature issue problem review way size"))


@dataclass(frozen=True)
class _Space:
    """Where vectors are compared. Its widest directions are shrunk, lest all complaints look alike for their tone."""

    centre: Floats
    axes: Floats | None = None
    """Each is as long as the root of the share that is taken off along it. -> (axes, d)"""

    @classmethod
    def of(cls, vectors: Floats, centre: Floats) -> "_Space":
        _, spreads, axes = np.linalg.svd(unit(vectors - centre), full_matrices=False)
        variances = spreads**2 / max(len(vectors), WORDINGS)
        shrinkage = 1 - np.sqrt(WIDE / (variances + WIDE))
        return cls(centre, (np.sqrt(shrinkage)[:, None] * axes)[:AXES])

    def placed(self, vectors: Floats) -> Floats:
        centred = vectors - self.centre
        return unit(centred if self.axes is None else centred - centred @ self.axes.T @ self.axes)


class Meanings:
    def __init__(self, reviews: Sequence[str], runtime: Runtime) -> None:
        encoders.load_ahead(MODELS, runtime)
        self._runtime = runtime
        self._known: dict[str, dict[str, Floats]] = {SUBJECTS: {}, CLAIMS: {}}
        self._judged: dict[tuple[str, str], Floats] = {}
        self._fitted_on, self._base = 0, BASE - 1
        self._spaces = _Space(fitted.CENTRE), _Space(np.zeros(1, np.float32))
        self._names = item_names(reviews)
        self._verdict_words = _VERDICT | content(" ".join(self._names))
        name = "|".join(map(re.escape, sorted(self._names))) or "(?!)"
        self._naming = re.compile(rf"\b(?:this|these|the|my|our)(?: new| little)?(?: (?:{name})s?\b)+(?!['’])", re.I)
        self._rating = re.compile(rf"\b(\w+) (?:\w+ )?(?:{name})\b", re.I)
        # Other ways to name it: "love my Dot", "a cool Nokia phone", "the Lumia 900 is a good phone".
        self._calling = re.compile(
            r"(?<=ove my )\w+(?: [A-Z]\w+)?|(?<=ove our )\w+"
            rf"|(?<= )(?:cool |solid |fine |neat |[A-Z0-9]\w* )+(?=(?:{name})\b)"
            rf"|^(?:[\w-]+ ){{1,4}}is (?=(?:an?|the) (?:\w+ ){{1,2}}(?:{name})\W*$)"
        )

    def unnamed(self, text: str) -> str:
        """With "it" for the item's name, which would make all that is said of it look alike."""
        return self._naming.sub(lambda name: "it" if name.start() else "It", text)

    def is_verdict(self, text: str) -> bool:
        """Whether it judges the whole item and gives no reason."""
        return not self.reasons(text)

    def reasons(self, text: str) -> frozenset[str]:
        """The stems that say more than a verdict does."""
        return content(self._calling.sub("", text)) - self._verdict_words

    def names_item(self, text: str) -> bool:
        return bool(self._rating.search(text))

    def rates_item(self, text: str) -> bool:
        """Whether it has a verdict in it, as "a great phone for my mother" does."""
        return any(content(found[0]) & _RATINGS for found in self._rating.finditer(text))

    def about(self, query: str, statements: Sequence[Statement]) -> list[Statement]:
        """Those that have the query's words, or come near it in subject."""
        vectors = self.subjects([query, *(self.unnamed(statement.text) for statement in statements)])
        wanted = content(query) or {query}
        near = zip(statements, vectors[1:] @ vectors[0] > ABOUT, strict=True)
        return [statement for statement, is_near in near if is_near or wanted <= content(statement.text)]

    def subjects(self, texts: Sequence[str]) -> Floats:
        return self._vectors(SUBJECTS, texts)

    def claims(self, texts: Sequence[str]) -> Floats:
        return self._vectors(CLAIMS, texts)

    def _guessed_claims(self, texts: Sequence[str]) -> Floats:
        """Those that are known. A ridge regression on them tells the others from their subjects, which cost a fifth."""
        known = self._known[CLAIMS]
        if all(text in known for text in texts):
            return self.claims(texts)
        if len(known) > 1.2 * self._fitted_on:
            subjects, claims = self.subjects(list(known)), self.claims(list(known))
            centred = subjects - subjects.mean(0)
            ridge = GUESS_RIDGE * np.eye(centred.shape[1], dtype=np.float32)
            slope = np.linalg.solve(centred.T @ centred + ridge, centred.T @ claims)
            self._fitted_on, self._fit = len(known), (slope, claims.mean(0) - subjects.mean(0) @ slope)
        guesses = self.subjects(texts) @ self._fit[0] + self._fit[1]
        return np.array([known.get(text, guess) for text, guess in zip(texts, guesses, strict=True)])

    def _vectors(self, model: str, texts: Sequence[str]) -> Floats:
        known = self._known[model]
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(new, self._load(model).sentences(new), strict=True))
        return np.array([known[text] for text in texts])

    def _load(self, model: str) -> encoders.Encoder:
        try:
            return encoders.load(model, self._runtime)
        except SetupError as error:
            raise SetupError(f"{error}; or use --method verbatim, which needs no download") from error

    def centre_on(self, texts: Sequence[str]) -> None:
        """Discount what these all share. Any two remarks on a printer are alike in being about a printer."""
        share = len(texts) ** 2 / (len(texts) ** 2 + PRIOR**2)
        claims = share * self.claims(texts).mean(0) + (1 - share) * fitted.CENTRE
        self._base = BASE + share - 1  # What is not discounted makes all pairs a little more alike.
        subjects = self.subjects(texts)
        self._spaces = _Space.of(self.claims(texts), claims), _Space.of(subjects, share * subjects.mean(0))

    def likeness(self, texts: Sequence[str], others: Sequence[str], *, guess: bool = False) -> Floats:
        """Roughly the log odds that two statements make one point. -> (texts, others)

        With `guess`, the slow encoder is spared reading `texts`.
        """
        claims = self._guessed_claims(texts) if guess else self.claims(texts), self.claims(others)
        subjects = self.subjects(texts), self.subjects(others)
        claim, subject = (
            space.placed(ours) @ space.placed(theirs).T
            for (ours, theirs), space in zip((claims, subjects), self._spaces, strict=True)
        )
        opposed = np.maximum(-np.outer(tone.tones(texts, claims[0]), tone.tones(others, claims[1])), 0)
        return np.asarray(CLAIM * claim + SUBJECT * subject - OPPOSED * opposed + self._base)

    def tones(self, texts: Sequence[str], *, guess: bool = False) -> Floats:
        """The chance that each is praise, less the chance that it is a complaint."""
        blocks = [texts[start : start + BLOCK] for start in range(0, len(texts), BLOCK)]
        vectors = self._guessed_claims if guess else self.claims
        return np.concatenate([np.zeros(0), *(tone.tones(block, vectors(block)) for block in blocks)])

    def inferences(self, premises: Sequence[str], claims: Sequence[str]) -> tuple[Floats, Floats]:
        """The log odds that each claim follows from its premise, and that it contradicts it."""
        if not premises:
            return np.zeros(0), np.zeros(0)
        judge, pairs = self._load(JUDGE), list(zip(premises, claims, strict=True))
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in self._judged and pair[0] != pair[1]]:
            self._judged.update(zip(new, judge.probabilities(*zip(*new, strict=True)), strict=True))
        itself = np.where(np.array(judge.labels) == "entailment", 0.98, 0.01)
        chances = np.array([self._judged.get(pair, itself) for pair in pairs])
        follows, contradicts = (chances[:, judge.labels.index(label)] for label in ("entailment", "contradiction"))
        return logit(follows), logit(contradicts)


def item_names(reviews: Sequence[str]) -> set[str]:
    """What reviewers call the item: the nouns that they often put after "this", and not far oftener after "the"."""
    pointed, other = (
        Counter(word for review in reviews for word in set(re.findall(rf"\b(?:{before}) (?=(\w+))", review.lower())))
        for before in ("this|these|love my|love our", "the|a|an|my|great|good|nice|best")
    )
    nouns = {word for word in pointed if other[word] and word not in _NO_NAMES and not content(word) <= _VERDICT}
    least = max(2, len(reviews) / 100, max((pointed[noun] for noun in nouns), default=0) / 5)
    names = {noun for noun in nouns if pointed[noun] >= max(least, other[noun] / 10)}
    names |= {noun for noun in nouns if noun.endswith(tuple(names))}  # "This cellphone", beside "this phone".
    # The second word of a name such as "Echo Dot".
    pairs = (pair for review in reviews for pair in re.findall(r"\b(\w+) (?=([A-Z][a-z]+)\b)", review))
    second = Counter(word.lower() for first, word in pairs if first.lower() in names)
    return names | {word for word, count in second.items() if count >= least and word not in _NO_NAMES}
