"""Whether the reviews say what a generated sentence says. It must use their words, and follow from them."""

import re
from collections import defaultdict
from collections.abc import Sequence, Set
from typing import Any

import torch

from cnatar import store
from cnatar.errors import SetupError
from cnatar.languages import SUPPORT_JUDGE
from cnatar.once import once
from cnatar.opinions.hardware import placement
from cnatar.opinions.text import Passage
from cnatar.opinions.words import content, stem, stems
from cnatar.settings import Runtime

CONFIDENCE = 0.9
BATCH = 16
MAX_EVIDENCE_WORDS = 60
_EMPTY = frozenset(stems("it they this these"))


class Sources:
    """Finds the review sentences that a claim's words come from."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        usable = (passage for passage in passages if len(passage.text.split()) <= MAX_EVIDENCE_WORDS)
        self._passages = sorted(usable, key=lambda passage: len(passage.text))
        self._words = [frozenset(stems(passage.text)) for passage in self._passages]
        self._holders: defaultdict[str, list[int]] = defaultdict(list)
        for number, own in enumerate(self._words):
            for word in own:
                self._holders[word].append(number)

    def of(self, claim: str) -> tuple[Passage, ...]:
        """The shortest sentence that has all the claim's content words, or nothing.

        Only the thing's name, as in "this kettle", may come from a second sentence: facts pieced together from two
        reviews are where invention begins. And "it" must be the review's own, or a part might pass for the whole.
        """
        wanted = content(claim) | {stem(word.lower()) for word in re.findall(r"^(?:It|They)\b", claim)}
        if whole := self._with(wanted):
            return whole if _keeps_order(claim, whole[0]) else ()
        if (name := re.search(r"\b[Tt]h(?:is|ese) (\w+)", claim)) and (naming := self._with(set(stems(name[0])))):
            fact = self._with(wanted - content(name[1]))
            return fact + naming if fact and _keeps_order(claim, fact[0]) else ()
        return ()

    def _with(self, wanted: Set[str]) -> tuple[Passage, ...]:
        holders = min((self._holders.get(word, []) for word in wanted if word not in _EMPTY), key=len, default=[])
        return next(((self._passages[number],) for number in holders if wanted <= self._words[number]), ())


def _keeps_order(claim: str, source: Passage) -> bool:
    """A claim of two parts must keep its source's word order: the judge can miss a word that changed sides."""
    if {"and", "but"}.isdisjoint(stems(claim)):
        return True
    shared, remaining = content(claim) & content(source.text), iter(stems(source.text))
    return all(word in remaining for word in stems(claim) if word in shared)


class Judge:
    """A natural-language-inference model."""

    def __init__(self, device: str, bfloat16: bool) -> None:
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        folder = store.hub_folder(SUPPORT_JUDGE)
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder, local_files_only=True)
        self._model: Any = transformers.AutoModelForSequenceClassification.from_pretrained(
            folder, dtype=torch.bfloat16 if bfloat16 else torch.float32, local_files_only=True, use_safetensors=True
        ).to(device)

    @torch.inference_mode()
    def supports(self, pairs: Sequence[tuple[str, str]]) -> list[bool]:
        """Whether each claim follows from its evidence, given (evidence, claim) pairs."""
        verdicts: list[bool] = []
        for start in range(0, len(pairs), BATCH):
            evidence, claims = map(list, zip(*pairs[start : start + BATCH], strict=True))
            batch = self._tokenizer(evidence, claims, padding=True, truncation=True, return_tensors="pt")
            chances = self._model(**batch.to(self._model.device)).logits.float().softmax(1)
            verdicts += (chances[:, self._model.config.label2id["entailment"]] >= CONFIDENCE).tolist()
        return verdicts


def load_judge(runtime: Runtime) -> Judge:
    """The whole process shares it."""
    try:
        store.hub_folder(SUPPORT_JUDGE, runtime.offline)
    except SetupError as error:
        raise SetupError(f"{error}; or use --method verbatim, which needs no download") from error
    return _judge(*placement(runtime))


_judge = once(Judge)
