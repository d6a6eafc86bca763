"""Whether the reviews say what a generated sentence says. It must stay near their words, and follow from them."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from itertools import islice

import torch

from cnatar import store
from cnatar.encoders.model_folder import pretrained
from cnatar.errors import SetupError
from cnatar.languages import SUPPORT_JUDGE
from cnatar.opinions.recursum.hardware import placement
from cnatar.opinions.text import Passage, tidy
from cnatar.opinions.words import content, stem, stems, words
from cnatar.settings import Runtime
from cnatar.system.once import once

CONFIDENCE, REWORDED_CONFIDENCE = 0.9, 0.98
"""What the judge needs for a claim in its evidence's own words, and for one that brings others."""
NEW_WORDS = 2
BATCH = 16
MAX_EVIDENCE_WORDS = 60
_EMPTY = frozenset(stems("it they this these"))
_DEGREE = frozenset(stems("very really too extremely super highly most much more always never all"))
"""The judge lets a claim grow by these."""
_SALES_TALK = re.compile(
    r"\b(?:listing|seller|description|ad|box|label|packag\w+|manufacturer|website|it|they) (?:say|said|state|promise)"
    r"|\b(?:claim(?:s|ed)?|supposed(?:ly)?|(?<!as )advertised)\b",
    re.IGNORECASE,
)
"""A sentence that passes on the seller's word backs nothing, and the judge takes it for the reviewer's."""
_PAIRED = re.compile(r"\b(\w+) and (\w+)\W*$")


class Evidence:
    """Finds the review sentences that a claim's words come from."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        usable = (passage for passage in passages if len(passage.text.split()) <= MAX_EVIDENCE_WORDS)
        usable = (passage for passage in usable if not _SALES_TALK.search(passage.text))
        self._passages = sorted(usable, key=lambda passage: len(passage.text))
        self._words = [frozenset(stems(passage.text)) for passage in self._passages]
        self._holders: defaultdict[str, list[int]] = defaultdict(list)
        for number, own in enumerate(self._words):
            for word in own:
                self._holders[word].append(number)

    def of(self, claim: str) -> tuple[Passage, ...]:
        """The shortest sentence that has all the claim's content words, or failing that nearly all, or nothing.

        Only the thing's name, as in "this kettle", may come from a second sentence: facts pieced together from two
        reviews are where invention begins. And "it" must be the review's own, or a part might pass for the whole.
        """
        pronoun = {stem(word.lower()) for word in re.findall(r"^(?:It|They)\b", claim)}
        wanted = content(claim) | pronoun
        found = self._with(wanted, pronoun | (wanted & _DEGREE))
        whole = found and wanted <= set(stems(found[0].text))
        if not whole and (name := re.search(r"\b[Tt]h(?:is|ese) (\w+)", claim)):
            rest, phrase = wanted - content(name[1]), re.compile(rf"\b{name[0]}\b", re.IGNORECASE)
            holders = (self._passages[number] for number in self._holders.get(stem(name[1].casefold()), ()))
            fact, naming = self._with(rest, rest), tuple(islice((one for one in holders if phrase.search(one.text)), 1))
            found = fact + naming if fact and naming else found
        return found if found and _keeps_order(claim, found[0]) else ()

    def _with(self, wanted: Set[str], needed: Set[str]) -> tuple[Passage, ...]:
        """The sentence with the most of the wanted words, among those that have the needed ones."""
        claimed = wanted - _EMPTY
        shared = Counter(number for word in claimed for number in self._holders.get(word, ()))
        near = (n for n, count in shared.items() if count >= len(claimed) - NEW_WORDS and needed <= self._words[n])
        best = min(near, key=lambda number: (-shared[number], number), default=None)
        return () if best is None else (self._passages[best],)


def _keeps_order(claim: str, source: Passage) -> bool:
    """A claim of two parts must keep its source's word order: the judge can miss a word that changed sides.

    A closing "soft and warm" may be the source's "warm and soft".
    """
    if {"and", "but"}.isdisjoint(stems(claim)):
        return True
    if (pair := _PAIRED.search(claim)) and f" {pair[2]} and {pair[1]} ".lower() in f" {' '.join(words(source.text))} ":
        claim = _PAIRED.sub(r"\2 and \1", claim)
    shared, remaining = content(claim) & content(source.text), iter(stems(source.text))
    return all(word in remaining for word in stems(claim) if word in shared)


def premise(evidence: Sequence[Passage]) -> str:
    return " ".join(tidy(passage.text) for passage in evidence)


class Judge:
    """An entailment model. It is slower than the one that counts points, but is not fooled by swapped subjects."""

    def __init__(self, device: str, bfloat16: bool) -> None:
        folder = store.hub_folder(SUPPORT_JUDGE)
        self._tokenizer = pretrained("AutoTokenizer", folder)
        dtype = torch.bfloat16 if bfloat16 else torch.float32
        self._model = pretrained("AutoModelForSequenceClassification", folder, dtype=dtype).to(device)

    @torch.inference_mode()
    def supports(self, pairs: Sequence[tuple[str, str]]) -> list[bool]:
        """Whether each claim follows from its evidence, given (evidence, claim) pairs."""
        follows: list[float] = []
        for start in range(0, len(pairs), BATCH):
            evidence, claims = map(list, zip(*pairs[start : start + BATCH], strict=True))
            batch = self._tokenizer(evidence, claims, padding=True, truncation=True, return_tensors="pt")
            chances = self._model(**batch.to(self._model.device)).logits.float().softmax(1)
            follows += chances[:, self._model.config.label2id["entailment"]].tolist()
        return [
            chance >= (CONFIDENCE if content(claim) <= content(evidence) else REWORDED_CONFIDENCE)
            for chance, (evidence, claim) in zip(follows, pairs, strict=True)
        ]


def load_judge(runtime: Runtime) -> Judge:
    """The whole process shares it."""
    try:
        store.hub_folder(SUPPORT_JUDGE, runtime.offline)
    except SetupError as error:
        raise SetupError(f"{error}; or use --method verbatim, which needs no download") from error
    return _judge(*placement(runtime))


_judge = once(Judge)
