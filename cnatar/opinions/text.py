"""Review text as people type it: run-on punctuation, lower-case starts, and a web form's HTML."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from cnatar.opinions.words import FUNCTION
from cnatar.stages.parse.abbreviations import lexicon
from cnatar.stages.parse.sentences import sentence_spans
from cnatar.types.document import Block
from cnatar.writers.escapes import CONTROL

_TAG = re.compile(r"</?(?:a|b|br|div|em|i|li|ol|p|span|strong|u|ul)\b[^<>]{0,200}>|\[\[[A-Z]+:[^\]]{0,200}\]\]", re.I)
_BREAK = re.compile(r"<br ?/?>|</?(?:p|li|div)>|[\r\n]", re.I)
_LETTERS = re.compile(r"[^\W\d_]+")
_BULLET = re.compile(r"^[-*•+>~.,;:\s]+(?=[^\W\d_])")
_SPACING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r" (?=[,;:!?)]|\.(?!\w))|(?<=\() ", ""),
        (r"(?<=[a-z])([,;])(?=[a-zA-Z])", r"\1 "),
        (r"(?<![.!?,])([.!?,])[.!?,]++$", r"\1"),
        (r"[,;:]$", "."),
        (r"\bi\b(?![.-]\w)", "I"),
    ]
]
_ROUGH = re.compile(r"^(?:And|But|So|Or|Also|Then|Which|Because|Plus|That|He|She)\b|^[^\w\"“]|\b[A-Z]{4,}\b|\.\.|[*(:]")
_RULES = replace(lexicon("en"), careless=True)
_CJK = 0x2E80


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence of a review."""

    review: int
    start: int
    source: str
    """Exactly as the review has it."""
    text: str
    """Without markup, and with single spaces."""


def passages(reviews: Sequence[str]) -> list[Passage]:
    """Every sentence that has a letter in it, in order."""
    spans = ((number, start, text[start:end]) for number, text in enumerate(reviews) for start, end in _split(text))
    found = (Passage(number, start, source, clean(source)) for number, start, source in spans)
    return [passage for passage in found if any(map(str.isalpha, passage.text))]


def _split(review: str) -> Iterator[tuple[int, int]]:
    # Markup is blanked and not removed, so that the spans are the review's own.
    plain = _TAG.sub(lambda tag: " " * len(tag[0]), _BREAK.sub(lambda gap: "\n" * len(gap[0]), review))
    plain = re.sub("&quot;|&#34;", lambda quote: '"' * len(quote[0]), plain)
    for line in re.finditer(".+", plain):
        yield from sentence_spans(plain, Block(*line.span()), _RULES)


def clean(source: str) -> str:
    return " ".join(CONTROL.sub(" ", html.unescape(_TAG.sub(" ", source))).split())


def tidy(sentence: str) -> str:
    """Case and space a sentence like normal prose. No word is added, dropped or respelled."""
    text = _BULLET.sub("", sentence)
    text = text.lower() if text.isupper() else text
    for pattern, replacement in _SPACING:
        text = pattern.sub(replacement, text)
    text = re.sub(r"^(\W*)([^\W\d_])(?![A-Z])", lambda start: start[1] + start[2].upper(), text)
    return text + "." if text[-1].isalnum() and ord(text[-1]) < _CJK else text


def is_prose(sentence: str) -> bool:
    """Whether a sentence reads well by itself: typed with care, and not leaning on the one before it."""
    return sentence[-1] in ".!。" and tidy(sentence) == sentence and not _ROUGH.search(sentence)


def cases(sentences: Iterable[str]) -> dict[str, str]:
    """How reviewers usually capitalise each word, away from a sentence's start and from shouting."""
    seen = Counter(word for text in sentences if not text.isupper() for word in _LETTERS.findall(text)[1:])
    usual: dict[str, str] = {}
    for word in sorted(seen, key=lambda word: (-seen[word], not word.islower())):
        # One reviewer's LOVE is emphasis, but USB and iPad are spellings.
        if word.islower() or seen[word] > 1 or not (word.isupper() and len(word) > 3):
            usual.setdefault(word.lower(), word)
    return {lower: word for lower, word in usual.items() if lower not in FUNCTION}


def recase(decoded: str, usual: Mapping[str, str]) -> str:
    return tidy(_LETTERS.sub(lambda word: usual.get(word[0], word[0]), decoded))
