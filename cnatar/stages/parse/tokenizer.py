"""What stands in for the parser where speed comes first: a pattern for words, a stemmer, and short word lists."""

import re
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np
import Stemmer

from cnatar import languages
from cnatar.lexicons.tables import tables
from cnatar.types.analysis import Tokens

KNOWN_FORMS = 100_000  # The most whose reading is remembered.
STEM = 6  # The letters kept of a word in a language that has no stemmer.

_STEMMERS = {"nb": "no", "nn": "no"}
_HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_LETTER = rf"(?:[^\W_\u0e00-\u0e7f\u3040-\u30ff{_HAN}]|[{languages.MARKS}])"
_ANY_TOKEN = (
    r"(?:[^\W\d_]\.){2,}"  # U.S.
    r"|\d+(?:[.,:]\d+)+"
    rf"|{_LETTER}++"
    r"|[ぁ-ゟ]+|[ァ-ヺー]+"  # A Han character is a token, and the ranking's pairs make up the longer words.
    r"|[เ-ไ]?[ก-ฮ][ะ-ฺๅ-๎]*"  # Thai is cut where a syllable could be.
    r"|--+|\.\.+|\S"
)
# The first branch takes most words, and quickly.
_COMMON = r"[A-Za-z]++(?=[ ,\n])"
_CLITICS = {"en": r"[A-Za-z]+(?=n['’]t\b)|n['’]t\b|(?<=[\w.])['’](?:s|re|ve|ll|d|m)\b"}
_CLITICS |= dict.fromkeys(("fr", "it", "ca"), r"[A-Za-z]{1,6}['’](?=[^\W\d_])")
_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")


class Tokenizer:
    """It has a `Parser`'s methods, but finds no trees or antecedents. It may be shared between threads."""

    def __init__(self, language: str) -> None:
        self._stop_words = languages.stop_words(language)
        lists = dict(tables("function_words").get(language, {}))
        self._clause_openers = lists.pop("clause", frozenset())
        self._tags = {word: tags.partition(" ")[::2] for tags, words in lists.items() for word in words}
        # Where a character is a token, the longer stop words have to be named to be found.
        longer = sorted(word for word in {*self._stop_words, *self._tags} if re.fullmatch(f"[{_HAN}]{{2}}", word))
        branches = (_COMMON, _CLITICS.get(language), f"(?=[{_HAN}])(?:{'|'.join(longer)})" * bool(longer), _ANY_TOKEN)
        self._pattern = re.compile(f"({'|'.join(filter(None, branches))})")
        self._stemmer = None
        with suppress(KeyError):
            self._stemmer = Stemmer.Stemmer(_STEMMERS.get(language, language), 0)
        self._lock = threading.Lock()
        self._reading = lru_cache(KNOWN_FORMS)(self._read)

    def tokens(self, texts: Sequence[str], *, coref: bool) -> Tokens:
        pieces = self._pattern.split("\n".join(texts))  # Gaps and tokens in turn.
        if len(pieces) == 1:
            return Tokens.none()
        edges = np.cumsum(np.fromiter(map(len, pieces), np.int64, len(pieces)))
        origins = np.cumsum([0, *(len(text) + 1 for text in texts)])
        sentence = np.searchsorted(origins, edges[:-1:2], side="right") - 1
        lemma, pos, morph, content = zip(*map(self._reading, pieces[1::2]), strict=True)
        places = np.arange(len(sentence))
        return Tokens(
            sentence=sentence,
            start=edges[:-1:2] - origins[sentence],
            end=edges[1::2] - origins[sentence],
            head=places,
            referent=places,
            content=np.frombuffer(bytes(content), bool),
            lemma=list(lemma),
            pos=list(pos),
            dep=[""] * len(places),
            morph=list(morph),
        )

    def clause_starts(self, words: Sequence[str]) -> list[int]:
        opens = [word.lower() in self._clause_openers for word in words]
        return [int(here and not before) for before, here in zip([False, *opens], opens, strict=False)]

    def _read(self, form: str) -> tuple[str, str, str, bool]:
        """The form's lemma, part of speech and features, and whether it is a content word."""
        word = form.lower().replace("’", "'")
        if not any(map(str.isalnum, word)):
            return form, "PUNCT", "", False
        acronym = form.isupper() and len(form) > 1  # US, IT
        pos, morph = ("NUM", "") if _NUMBER.fullmatch(word) else ("", "") if acronym else self._tags.get(word, ("", ""))
        if (word in self._stop_words and not (acronym and word in self._tags)) or pos in ("PRON", "CCONJ"):
            return word, pos, morph, False
        if pos or not self._stemmer:
            return word if pos else word[:STEM], pos, morph, True
        with self._lock:
            return self._stemmer.stemWord(word), pos, morph, True
