"""The lists of words, as data: a file for each language.

In a phrase, "a|b" is either word, "#" is any number, and "^" and "$" are the start and end of the text. Letter case and
punctuation count for nothing, so "we'll" is "we ll".
"""

import re
import tomllib
from functools import cache
from importlib import resources
from itertools import product
from typing import Any

from cnatar.types.words import UNSPACED

_WORD = re.compile(rf"(\d+)|((?=\w)[{UNSPACED}]|[^\W\d_{UNSPACED}]+)")
_LISTS = ""  # In the tree, the key of the lists whose phrase ends there.


class Phrases:
    """Named lists of phrases, as a tree of their words, so that one pass over a text finds them all."""

    def __init__(self, lists: dict[str, list[str]]) -> None:
        self._tree: dict[str, Any] = {}
        for name, phrases in lists.items():
            for phrase in phrases:
                for choice in product(*(slot.split("|") for slot in phrase.split())):
                    node = self._tree
                    for word in (word for part in choice for word in _words(part) or [part]):
                        node = node.setdefault(word, {})
                    node.setdefault(_LISTS, set()).add(name)

    def found(self, text: str) -> set[str]:
        """The names of the lists that have a phrase in this text."""
        words, names = ["^", *_words(text), "$", None], set[str]()
        for place, node in enumerate(map(self._tree.get, words)):  # type: ignore[arg-type]
            while node:
                if _LISTS in node:
                    names |= node[_LISTS]
                place += 1
                node = node.get(words[place])
        return names


@cache
def phrases(language: str, table: str) -> Phrases:
    """One table of a language's file. Headings in English are known in any language."""
    lists: dict[str, list[str]] = {}
    for code in {language, "en"} if table == "headings" else {language}:
        for name, own in lexicon(code).get(table, {}).items():
            lists.setdefault(name, []).extend(own)
    return Phrases(lists)


def lemmas(language: str, name: str) -> list[str]:
    return list(lexicon(language).get("lemmas", {}).get(name, ()))


@cache
def lexicon(language: str) -> dict[str, Any]:
    """It is empty for a language that has no file."""
    file = resources.files(__name__) / f"{language}.toml"
    return tomllib.loads(file.read_text("utf-8")) if file.is_file() else {}


def _words(text: str) -> list[str]:
    return [word or "#" for _, word in _WORD.findall(text.lower())]
