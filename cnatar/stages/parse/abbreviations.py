"""The words that decide whether a full stop ends a sentence."""

from dataclasses import dataclass
from functools import cache

from cnatar import languages
from cnatar.lexicons.tables import tables


@dataclass(frozen=True)
class Lexicon:
    leading: frozenset[str]
    """Abbreviations that always have something after them: Dr., e.g."""
    trailing: frozenset[str]
    """Abbreviations that may end a sentence: Ltd., etc."""
    openers: frozenset[str]
    """Words that, with a capital, start a sentence and not a name."""
    numbering: frozenset[str] = frozenset()
    """Words that are abbreviations only before a number: No. 5, Sat. 9."""
    citing: frozenset[str] = frozenset()
    """Words that are abbreviations among others of their kind, or before a number: Fed. R. Civ. P. 12."""
    lettered: frozenset[str] = frozenset()
    """A letter after one of these is its name, and nobody's initial: vitamin D."""
    fronted: frozenset[str] = frozenset()
    """They open a phrase that cannot be a sentence: At 5 a.m."""
    ordinals: bool = False
    """Whether a number with a full stop is an ordinal."""
    careless: bool = False
    """Whether the writer may open a sentence in lower case, or leave out the space before it."""


@cache
def lexicon(language: str) -> Lexicon:
    common, own = tables("abbreviations")["any"], tables("abbreviations").get(language)
    own = own or {"leading": common["leading"], "trailing": languages.abbreviations(language)}
    openers = {"openers": frozenset(word.capitalize() for word in languages.stop_words(language))}
    return Lexicon(**(openers | own), ordinals=language in common["ordinals"], careless=False)
