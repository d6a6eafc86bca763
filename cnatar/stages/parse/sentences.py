"""Sentence boundaries, by rule. They hold where a parser's do not, and cost a hundredth as much."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from cnatar.stages.parse.abbreviations import Lexicon, lexicon
from cnatar.stages.parse.blocks import text_blocks
from cnatar.types.document import Block

_OPENERS = (
    "The|But|And|However,|Meanwhile,|He|She|They|It|This|There|His|Her|Their|We|After|When|While|As|On|In|Despite"
    "|Although|During|According"
)
_KICKER = r"(?P<kicker>[A-Z][a-z]+(?: [a-z]+){0,2}: [A-Z])"
_STOP = re.compile(
    # Never start within a run of stops, spaced or not: trying each one would take quadratic time.
    r"(?<![.!?…])(?!(?<=\. )\.(?!\.))"
    r"(?P<mark>[.!?…]++(?: \.(?!\w))*+)(?P<closers>(?:[\"'”’“»«)\]_*]|\s[»”](?=\s|$))*+)"
    r"(?P<notes>(?:\s?\[\d[\d,–\- ]{0,12}\](?=[\s\[]|$))*+|(?<=[a-z]{3}\.)\d{1,2}(?:[,–]\d{1,2})*(?=\s+[A-Z]))"
    r"(?P<space>\s++|(?=[A-Z][a-z]*+(?:['’][a-z]+)?,?\s))"
    # No stop at all, but a word that is capitalised only at the start of a sentence, or a caption's "Title: Text".
    rf"|(?<=[\w)])(?P<gap>[ \xa0]++)(?=['\"‘“]?(?:{_OPENERS})(?:['’][a-z]+)? [a-z]{{2}}|{_KICKER})"
    r"|(?<=croll down for video)\s+(?=\W?[A-Z])"
    r"|(?<=\S)\s+•\s+"
    r"|[。！？।؟]++[”」』）]*+\s*+"
)
_LETTER = re.compile(r"[^\W\d_]")
_LAST_WORD = re.compile(r"[^\s(\[\"“‘„«»—]*$")
_NEXT_WORD = re.compile(r"[\"'“‘„«»(\[¿¡_*]*\s?(\w*)(\.?)")
_INITIALS = re.compile(r"(?:[^\W\d_]{1,2}\.)*[^\W\d_]")
_PLAIN_WORD = re.compile(r"[^\W\d_]?[a-zß-ÿ'’-]{2,}|\d{4}")
_ASIDE = re.compile(r"\([^()]{0,160}\)")
_ATTRIBUTION = re.compile(r"(?:[A-Z][\w.]* ){1,3}(?:said|asked|cried|shouted|replied|demanded|exclaimed|whispered)[.,]")
_RUN_TOGETHER = re.compile(
    r"(?:[^\s.!?:\"“]+ ){5}(?!(?:and|but|for|from|with|that|the|like|when|said|says|called|titled|named|reads?|wrote"
    r"|book|novel|poem|song|film|story|essay|word|words|phrase|was|his|her|which|because|unto|before|whom|told|tells"
    r"|sentence|article|textbook|album|series|show|game|think|thought|asked|saying|about|are)$)"
    r"(?P<last>[A-Za-z][a-z]{2,}|\((?:left|right|centre|center|above|pictured)\))$"
)
_CLOSING = re.compile(r"[,;:)\]]")


def split(text: str, language: str = "en") -> list[str]:
    """The sentences of a plain text."""
    rules = lexicon(language)
    return [" ".join(text[a:b].split()) for block in text_blocks(text) for a, b in sentence_spans(text, block, rules)]


def sentence_spans(text: str, block: Block, rules: Lexicon) -> Iterator[tuple[int, int]]:
    """The block's sentences. Stray punctuation or a bare number goes with the sentence after it."""
    passage = text[block.start : block.end]
    asides = [edge for aside in _ASIDE.finditer(passage) for edge in (aside.start(), aside.end() - 1)]
    cased = not passage.islower()
    start = len(passage) - len(passage.lstrip())
    letter = _LETTER.search(passage)
    for stop in _STOP.finditer(passage):
        if letter and letter.start() < stop.start() and _ends_sentence(passage, stop, rules, asides, cased):
            yield block.start + start, block.start + stop.start() + len(stop[0].replace("•", "").rstrip())
            start = stop.end()
            letter = _LETTER.search(passage, start)
    if any(map(str.isalnum, passage[start:])):
        yield block.start + start, block.start + len(passage.rstrip())


def _ends_sentence(passage: str, stop: re.Match[str], rules: Lexicon, asides: Sequence[int], cased: bool) -> bool:
    if stop["mark"] is None:
        return not stop["gap"] or _runs_together(passage, stop)
    if bisect_right(asides, stop.end()) % 2 and asides[bisect_right(asides, stop.end()) - 1] < stop.start():
        return False
    before = _LAST_WORD.search(passage[max(0, stop.start() - 30) : stop.start()])
    after = _NEXT_WORD.match(passage, stop.end())
    assert before and after
    word, following = before[0], after[1]
    if _CLOSING.match(passage, stop.end()) or (cased and following[:1].islower() and following.islower()):
        return False
    plain = _PLAIN_WORD.fullmatch(word) and stop["mark"] in ".!?" and (not word.istitle() or following in rules.openers)
    if not stop["space"] and not plain:
        return False  # The inside of a name or an address, and not a forgotten space.
    opener = following in rules.openers and not (len(following) == 1 and after[2])
    if stop["mark"] != ".":
        trails_off = stop["mark"][-1] in ".…" and not stop["closers"] and following in ("I", "")
        return not trails_off and not (stop["closers"] and _ATTRIBUTION.match(passage, stop.end()))
    if stop["closers"] or stop["notes"]:
        return opener or (word not in rules.trailing and not _is_initials(word, cased))
    if not word and (before := _LAST_WORD.search(passage[max(0, stop.start() - 30) : max(0, stop.start() - 1)])):
        return before[0] not in ("al", "e.g", "i.e")  # Text that was tokenised sets its full stops apart.
    short = word.rpartition("-")[2]
    forms = {short} if cased else {short, short.capitalize()}
    if forms & rules.leading or (forms & rules.numbering and following[:1].isdigit()):
        return False
    if forms & rules.trailing or _is_initials(short, cased) or (rules.ordinals and word.isdigit() and len(word) < 4):
        return opener
    return True


def _runs_together(passage: str, stop: re.Match[str]) -> bool:
    """Whether the words before a gap could end a sentence. Before a kicker, a capital is likelier to begin a title."""
    before = _RUN_TOGETHER.search(passage[max(0, stop.start() - 80) : stop.start()])
    return before is not None and not (stop["kicker"] and before["last"].istitle())


def _is_initials(word: str, cased: bool) -> bool:
    return bool(_INITIALS.fullmatch(word)) and not (word == "I" or (word == "i" and not cased))
