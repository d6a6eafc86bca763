"""Sentence boundaries, by rule. They hold where a parser's do not, and cost a hundredth as much."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from cnatar.stages.parse.abbreviations import Lexicon, lexicon
from cnatar.stages.parse.blocks import text_blocks
from cnatar.stages.parse.headings import LONGEST
from cnatar.stages.parse.inline_items import with_inline_items
from cnatar.types.document import Block

NEARBY = 2_000  # Characters within which a word may be seen again, in lower case or without a stop.
UNABRIDGED = 8  # Letters. A word so long is not an abbreviation.
THAI_SENTENCE = 60  # Characters. Thai has no stop: a space parts its sentences, and also its phrases.

_WIDE = "。！？।॥؟۔։።။།"  # These end a sentence with or without a space, and abbreviate nothing.
_STOP = re.compile(
    # It opens with one class of characters, which is quick to find, and takes a whole run of stops, so none is retried.
    rf"(?P<mark>[.!?…{_WIDE}](?:(?<=[{_WIDE}])[{_WIDE}]*+|[.!?…]*+(?: \.(?!\w))*+))"
    rf"(?P<closers>(?<=[{_WIDE}])[”’\"」』）)]*+|(?:[\"'”’“»«)\]_*]|\s[»”](?=\s|$))*+)"
    r"(?P<notes>(?:(?:\s?\[\d[\d,–\- ]{0,12}\]|\[[^\[\]]{1,30}\])(?=[\s\[]|$))++"
    r"|(?<=[a-z]{3}\.)\d{1,2}(?:[,–]\d{1,2})*(?=\s+[A-Z]))?"
    r"(?P<space>\s*+)"
)
_THAI_SPACE = re.compile(rf"[^\n]{{{THAI_SENTENCE},{10 * THAI_SENTENCE}}}?[ก-๎](?=\s+[ก-ฮเ-ไ])")
_LETTER = re.compile(r"[^\W\d_]")
_WORD_EDGE = re.compile(r"[\s(\[\"“‘„«»—]")
_NEXT_WORD = re.compile(r"[\"'“‘„«»(\[¿¡_*]*\s?(\w*)(\.?)")
_UNSPACED_WORD = re.compile(r"[A-Z][a-z]*+(?:['’][a-z]+)?,?\s")
_INITIALS = re.compile(r"(?:[^\W\d_]{1,2}\.-?)*[^\W\d_]")
_PLAIN_WORD = re.compile(r"[^\W\d_]?[a-zß-ÿ'’-]{2,}|\d{4}")
_REFERENCE = re.compile(r"[A-Z]{1,4}(?:-[A-Z]{0,4})?\d")  # As in "Fig. S2" and "contract no. DE-AC03".
_BARE_STOP = re.compile(r"\.\s+[\w(]")
_ASIDE = re.compile(r"\([^()]{0,160}\)|《[^《》]{0,80}》|（[^（）]{0,80}）")
_ATTRIBUTION = re.compile(
    r"(?:[A-Z][\w.]* ){1,3}(?:said|asked|cried|shouted|replied|demanded|exclaimed|whispered)[.,]"
    r"|[^。！？“「：，]{0,24}(?:说|說|道|问|問|喊|答|表示|称|稱|指出)[。，]|と|って"
)
_CLOSING = (",", ";", ":", ")", "]", "，", "、")


def split(text: str, language: str = "en") -> list[str]:
    """The sentences of a plain text."""
    rules, blocks = lexicon(language), with_inline_items(text, text_blocks(text))
    return [" ".join(text[a:b].split()) for block in blocks for a, b in sentence_spans(text, block, rules)]


def sentence_spans(text: str, block: Block, rules: Lexicon) -> Iterator[tuple[int, int]]:
    """The block's sentences. Stray signs or a bare number go with the sentence after them, or with the last."""
    passage = text[block.start : block.end].rstrip()
    if not (any(map(str.isalnum, passage)) or (passage and (block.marker or block.speaker))):
        return
    start = len(passage) - len(passage.lstrip())
    if block.kind != "heading" or len(passage) > LONGEST:
        for end, following in _boundaries(passage, rules):
            yield block.start + start, block.start + end
            start = following
    yield block.start + start, block.start + len(passage)


def _boundaries(passage: str, rules: Lexicon) -> Iterator[tuple[int, int]]:
    """Where each sentence but the last ends, and where the next begins."""
    if not (letter := _LETTER.search(passage)):
        return
    if "ก" <= letter[0] <= "๎":
        yield from ((one.end(), _LETTER.search(passage, one.end()).start()) for one in _THAI_SPACE.finditer(passage))  # type: ignore[union-attr]
        return
    asides = [edge for aside in _ASIDE.finditer(passage) for edge in (aside.start(), aside.end() - 1)]
    cased = not (rules.careless or passage.islower())
    for stop in _STOP.finditer(passage):
        if letter.start() > stop.start() or stop.end() == len(passage) or _is_inside(stop, asides):
            continue
        if _ends_sentence(passage, letter.start(), stop, rules, cased):
            if not (letter := _LETTER.search(passage, stop.end())):
                return
            yield stop.start("space"), stop.end()


def _is_inside(stop: re.Match[str], asides: Sequence[int]) -> bool:
    place = bisect_right(asides, stop.end())
    return place % 2 == 1 and asides[place - 1] < stop.start()


def _ends_sentence(passage: str, start: int, stop: re.Match[str], rules: Lexicon, cased: bool) -> bool:
    mark, closers, end = stop["mark"], stop["closers"], stop.end()
    if passage.startswith(_CLOSING, end) or (closers and mark != "." and _ATTRIBUTION.match(passage, end)):
        return False
    if mark[0] in _WIDE:
        return True
    if not stop["space"] and not _UNSPACED_WORD.match(passage, end):
        return not passage[stop.start() - 1].isascii() and mark != "." and "\u3040" <= passage[end] <= "\u9fff"
    following, dot = _NEXT_WORD.match(passage, end).groups()  # type: ignore[union-attr]
    *earlier, word = _WORD_EDGE.split(passage[max(start, stop.start() - 30) : stop.start()])
    if cased and following[:1].islower() and following.islower():
        return bool(_BARE_STOP.match(passage, stop.start())) and _is_whole(word, stop, rules)
    opener = following in rules.openers and not (dot and (len(following) == 1 or following in rules.numbering))
    if not stop["space"]:
        plain = rules.careless or (_PLAIN_WORD.fullmatch(word) and (opener or not word.istitle()))
        if not plain or mark not in ".!?":
            return False  # The inside of a name or an address, and not a forgotten space.
    if mark != ".":
        trails_off = mark[-1] in ".…" and not closers and following in ("I", "")
        return not trails_off and passage[stop.start() - 1] != "["
    if closers or stop["notes"]:
        return opener or (word not in rules.trailing and not _is_initials(word, cased))
    before = earlier[-1] if earlier else ""
    if not word:  # Text that was tokenised sets its full stops apart.
        return before not in ("al", "e.g", "i.e")
    if earlier and earlier[0] in rules.fronted and stop.start() - start < 16 and "." in word:
        return False
    return _stop_ends(before, word, following, opener, stop, rules, cased)


def _stop_ends(
    before: str, word: str, following: str, opener: bool, stop: re.Match[str], rules: Lexicon, cased: bool
) -> bool:
    """Whether a lone full stop after `word` ends the sentence, and does not only abbreviate the word."""
    short = word if word in rules.leading or word in rules.trailing else word.rpartition("-")[2]
    forms = {short} if cased else {short, short.capitalize()}
    figure = following[:1].isdigit() or stop.string.startswith("§", stop.end())
    numbered = forms & rules.numbering and (figure or _REFERENCE.match(stop.string, stop.end()))
    if forms & rules.leading or numbered or (figure and short in rules.citing):
        return False
    abbreviated = stop.string.startswith(following + ".", stop.end()) and not opener
    if abbreviated and following in rules.citing and short.istitle() and len(short) < 7:
        return False
    if short in rules.citing:
        return opener or not (abbreviated or before.endswith(".") or following in ("Code", "Dep", "Comm", "Ass", ""))
    if rules.lettered and len(short) == 1 and short.isalpha() and following.isalpha() and not abbreviated:
        return opener or _is_a_letter(before, short, following, stop, rules)
    if forms & rules.trailing or _is_initials(short, cased) or (rules.ordinals and word.isdigit() and len(word) < 4):
        return opener
    return True


def _is_whole(word: str, stop: re.Match[str], rules: Lexicon) -> bool:
    """Whether a word is surely no abbreviation. Then even a command's name in lower case opens a new sentence."""
    if not (word.isalpha() and word.islower() and len(word) > 3) or word in rules.leading or word in rules.trailing:
        return False
    return len(word) >= UNABRIDGED or f" {word} " in _around(stop)


def _around(stop: re.Match[str]) -> str:
    return stop.string[max(0, stop.end() - NEARBY) : stop.end() + NEARBY]


def _is_a_letter(before: str, letter: str, following: str, stop: re.Match[str], rules: Lexicon) -> bool:
    """Whether a single letter is a word or a unit, as in "vitamin D." or "5 V.", and no initial before a surname."""
    if before.lower() in rules.lettered or (before[-1:].isdigit() and letter not in "pcv"):
        return True
    if letter in "Ii":
        return not before.istitle()
    if letter.islower():
        return following.istitle()
    return before.islower() and following.istitle() and f" {following.lower()} " in _around(stop)


def _is_initials(word: str, cased: bool) -> bool:
    return bool(_INITIALS.fullmatch(word)) and not (word == "I" or (word == "i" and not cased))
