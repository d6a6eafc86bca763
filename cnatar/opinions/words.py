"""Words as the choice of sentences counts them."""

import re
from functools import lru_cache

import Stemmer

from cnatar.types.words import UNSPACED

_WORD = re.compile(rf"(?=\w)[{UNSPACED}]|[^\W_{UNSPACED}]+")
_DEED = re.compile(r"^(?:(?:it|they|this) )?(?:\w{3,}ed|came|went|took|sent|saw|read|paid)\b", re.I)


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    return str(Stemmer.Stemmer("english", 0).stemWord(word))  # A stemmer has state, so threads can't share one.


def words(text: str) -> list[str]:
    """Lower-case words. An apostrophe parts two, so that "I'm" has the word "i"."""
    return _WORD.findall(text.casefold())


def stems(text: str) -> list[str]:
    return [stem(word) for word in words(text)]


FIRST_PERSON = frozenset(words("I me my mine myself we our ours ourselves im ive"))
_STORY = FIRST_PERSON | set(words("he she his her him did bought got"))
NARRATIVE = frozenset(map(stem, _STORY | {"was", "were", "had"}))
"""Words of a reviewer's own story, which a summary seldom has."""
FUNCTION = frozenset(
    words(
        "a an the this these that those it its they them their there is are was were be been being has have had do "
        "does did s re and or but so as also of to in on for with at by from you your which will would can"
    )
)
"""Words that claim nothing by themselves. Negations, numbers and words of degree are not among them."""


def content(text: str) -> frozenset[str]:
    """The stems that carry a sentence's claim."""
    return frozenset(stem(word) for word in words(text) if word not in FUNCTION)


def is_personal(text: str) -> bool:
    return not FIRST_PERSON.isdisjoint(words(text))


def is_description(text: str) -> bool:
    """Whether it says what the thing is like, and not what happened to the reviewer."""
    return _STORY.isdisjoint(words(text)) and not _DEED.search(text)
