"""Words as the extractor and the support check count them."""

import re
from functools import lru_cache

import snowballstemmer

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, kana and Han are counted by the character.
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    return str(snowballstemmer.stemmer("english").stemWord(word))  # A stemmer has state, so threads can't share one.


def words(text: str) -> list[str]:
    """Lower-case words. An apostrophe parts two, so that "I'm" has the word "i"."""
    return _WORD.findall(text.casefold())


def stems(text: str) -> list[str]:
    return [stem(word) for word in words(text)]


FIRST_PERSON = frozenset(words("I me my mine myself we our ours ourselves im ive"))
STORY_WORDS = sorted(FIRST_PERSON | set(words("he she his her him was were had did bought got")))
"""Words of a reviewer's own story, which a summary seldom has."""
NARRATIVE = frozenset(map(stem, STORY_WORDS))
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
