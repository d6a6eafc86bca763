"""Whether a decoded sentence reads as English. A small decoder's slips pass the support check, which hears the gist."""

import re
from collections import Counter
from collections.abc import Sequence, Set
from itertools import pairwise

from cnatar.opinions.text import is_prose
from cnatar.opinions.words import FUNCTION, is_personal, stem, stems, words

LEAST_WORDS = 4
NEW_PAIRS = 1

_COPULAS = ("is", "are", "was", "were", "s", "re")
_DETERMINERS = ("a", "an", "the", "this", "these", "it", "they")
_TOKEN = re.compile(r"[^\W_]+|[,.;:!?()]| -+ ")
_ADVERBS = r"(?:(?:also|really|very|just|super|definitely|now|still|totally|absolutely|pretty|quite) )*"
_OPENING = rf"(?:^| )(?:[,.;:!?(-]+|and|but|so|i|its|{'|'.join(_COPULAS)}) (?:(?:an?|the|this|these) )?{_ADVERBS}"
_CLOSING = "[,.;:!?()-]+|and|but|so|because|for"


def is_fluent(text: str, known: Set[str]) -> bool:
    """It does not stop short, say a word twice, or make up words or pairs beyond the `known` stems and pairs."""
    own = words(text)
    said = Counter(stem(word) for word in own if word not in FUNCTION)
    return (
        len(own) >= LEAST_WORDS
        and len(said) == said.total() > 1
        and is_prose(text)
        and not is_personal(text)
        and own[-1] not in FUNCTION
        and known >= said.keys()
        and sum(f"{first} {second}" not in known for first, second in pairwise(stems(text))) <= NEW_PAIRS
    )


def follows_phrasing(claim: str, evidence: str) -> bool:
    """Whether the claim's subject and its predicate are each built like a whole phrase of the evidence.

    Adverbs may go, and a new word may take another's place: "the lid is a good fit" follows "nice lid, great fit".
    """
    source = " ".join([".", *(token.strip() for token in _TOKEN.findall(evidence.casefold())), ". "])
    own, present = [token.strip() for token in _TOKEN.findall(claim.casefold().rstrip(".!"))], set(stems(evidence))

    def found(before: str, phrase: Sequence[str], after: str) -> bool:
        pattern = f" {_ADVERBS}".join(_slot(word, present) for word in phrase)
        return bool(re.search(f"{before}{pattern} (?:{after}) ", source))

    verb = next((place for place, word in enumerate(own) if word in _COPULAS), None)
    if verb is None:
        return found(_OPENING, own[own[0] in ("the", "this", "these") :], _CLOSING)
    subject, predicate = own[own[0] in _DETERMINERS : verb], own[verb + 1 :]
    if not predicate or (subject and not found(" ", subject, f"{_CLOSING}|{'|'.join(sorted(FUNCTION))}")):
        return False
    if predicate[0] in ("a", "an"):
        return len(predicate) > 2 and found(_OPENING, predicate[1:], _CLOSING)
    return found(_OPENING, predicate, "|".join([_CLOSING, *map(re.escape, subject[:1])]))


def _slot(word: str, present: Set[str]) -> str:
    if word in _COPULAS:
        return f"(?:{'|'.join(_COPULAS)})"
    return r"\w+" if word.isalpha() and word not in FUNCTION and stem(word) not in present else re.escape(word)
