"""Reviews to statements: the clauses that each make one claim, and how much must be quoted to keep its meaning.

"Easy to fill and it boils fast, but it leaks" has three. The last may be quoted alone, and the others only with it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from cnatar.opinions.text import Passage, tidy

MOST_WORDS = 30
"""A longer quotation is no point."""
MATCHED_WORDS = 20
"""A longer clause is matched by this many of its words."""
NEAR_WORDS = 12
"""An "it" that comes later in a sentence, with no mention of the item before it, may mean anything."""


def _pattern(*parts: str) -> re.Pattern[str]:
    """In any case, and with either apostrophe or none."""
    return re.compile("".join(parts).replace("'", "['’]?"), re.I)


_VERB = (
    r"(?:is|are|was|were|has|have|had|can|will|wo|do|does|did|(?:fit|look|work|feel|hold|run|come|seem|make|keep|last"
    r"|stay|sound|take|get|smell|taste|leak)s?|worked|looked|lasted|stopped|came|broke|died|felt)(?:n't|'t)?\b"
)
_SUBJECT = rf"(?:it's|they're|i'm|there's|it|they|i|we|you|there)\b|(?:the|this|these|my)(?: [\w-]+){{0,3}} {_VERB}"
_BARE_SUBJECT = r"(?!(?:that|which|who|what|and)\b)\w+(?: life| quality)? (?:is|was) "
_OPINION = (
    r"(?:very|really|so|super|too) (?!much|many|far)\w|(?:great|good|nice|excellent|awesome|amazing|perfect|easy|simple"
    r"|fast|quick|loves?|poor|bad|terrible|awful|horrible|hard|difficult|works|looks|sounds|fits|feels|runs|lasts)\b"
)
_OTHER_THING = r"\b(?:(?:my|our|the) (?:old|older|previous|former|prior)|(?:my|our) (?:last|other|original))\b"

_PREDICATE = _pattern(rf"\b(?:{_VERB}|{_OPINION}|(?:it|they)(?:'s|'re)? \w|i \w+ \w)")
_CONTRAST = _pattern(
    r"(?<!\bis)(?<!\bare)(?<!\bwas)(?<!\bwere)(?<!\bnothing)(?<!\banything)(?<!\ball)(?:[,;:]| -+|\.\.+)?[ .]",
    rf"(?:but|however(?!, {_VERB})|although|(?:even )?though|except(?: that)?|whereas",
    r"|(?<=, )(?:yet|unfortunately|sadly))\b[,;]? ",
)
_JOINT = _pattern(
    rf"(?P<clause>(?:(?:[,;]| -+|\.\.+)? (?:and|plus|&),? |(?:,| -+) |\.\.+ ?)(?={_SUBJECT}|{_BARE_SUBJECT})|; )",
    rf"|(?:,? (?:and|&)|,| -+) (?={_OPINION})",
)
_OPENING = _pattern(
    r"^\W*(?:(?:and|but|so(?=,| (?:it|i|the|they|we) )|also|plus|however|overall|all in all|anyway|otherwise|honestly",
    r"|other than that|unfortunately|sadly|in addition|additionally|on the other hand|that said|of course)\b,? ",
    r"|after that,? |well[,.]+ ?|(?:pros?|cons?|update|edit) ?: ?)+",
)
NEGATION = _pattern(r"\b(?:not|no|never|nor|neither|hardly|barely|without|cannot|far from|\w+[sodea]n't)\b")
# A hope, a fear, hearsay, a first impression, a question or another product: no verdict of the reviewer's on this one.
_UNASSERTED = _pattern(
    r"\b(?:at first|initially|originally|in the beginning|at the (?:beginning|start)|to begin with|started (?:out|off)",
    r"|first impressions?|(?<!get )(?<!got )(?<!getting )(?<!m )(?<!is )(?<!be )used to|(?:looking|looked) for",
    r"|(?<!as )(?<!than )(?<!as i )(?<!than i )(?<!what i )(?<!as we )(?<!than we )(?<!than i had )",
    r"(?:hop(?:e|ed|ing)|thought|expect(?:ed|ing)|assumed|wanted|advertised|promised)|hopefully|worried|afraid|feared",
    r"|instead(?! of)|(?:switched|went back|going back|changed) to|(?:went|going) with (?:an?|another)",
    r"|replaced it with|(?:bought|got|ordered) (?:a different|another brand)|not that i|to say (?:that|it|the)",
    r"|look(?:s|ed) (?:\w+ ){1,2}(?:[io]n the (?:photo|picture|website)s?|online)",
    r"|s[kc]eptical|(?:was|were) told|i (?:had )?(?:heard|read) (?:that|it|they)|supposed(?:ly)?|claim(?:s|ed)?",
    r"|(?:reviews?|reviewers?|people|others|some|listing|seller|description|ad|box|label|manufacturer|website|they",
    r"|friends?) (?:have )?(?:says?|said|complain\w*|mention\w*|states?|promis\w+|warned))\b",
    rf"|^\W*(?:(?:i|we) \w+ )?{_OTHER_THING}|\?\W*$",
)
# What follows one of these holds only with it.
_QUALIFIED = _pattern(
    r"\b(?:if|unless|when|whenever|while|once|until|till|as long as|by the time|the fact|provided|assuming|wish|would",
    r"|could|should|maybe|perhaps|unlike|compared|although|though|despite|since|after(?! that)|before|because",
    rf"|doubt|think|says?|said)\b|{_OTHER_THING}|[\"“(:]",
)
# A sentence that opens so limits the one before it.
_TURN = _pattern(
    r"^\W*(?:(?:(?:and )?then|but|however|yet|until|except|unless|although|though|unfortunately|sadly|that said",
    r"|that (?:is|was|lasted)|over time|now|wrong|nope|yeah,? right|just kidding|only (?:if|when|for)|or so",
    r"|as long as|at least|for (?:about|a|the first)|too bad|update|edit)\b|not\W*$|no[,.!]|well,|if [^,]*$)",
)
_LEANING = _pattern(
    r"^\W*(?:that|those|which|then|or|because|he|him|his|not to|such as|like|both|either|neither|same",
    r"|this (?:means|makes|happen\w+|way)|so (?:is|are|was|were|do|does|did)|not sure|the fact that)\b",
    r"|^\W*(?:so )?if [^,]*$",
    r"|\b(?:is|are|was|were|be|just|only|the|a|and|or|also|though|however|either|too|as well|why)\W*$",
)
# A clause after "but" needs what came before if it leaves words out, or stands within a condition or a comparison.
_ELLIPTIC = _pattern(r"\b(?:(?:is|are|was|were|do|does|did|has|have|can|will|wo)(?:n't|'t)?|not|this one)\W*$")
_FRAME = _pattern(rf"\b(?:if|unless|when|unlike|compared)\b|{_OTHER_THING}|[\"“(]")
# "Other than that, no problems" is false without its first words, and they mean nothing alone.
_EXCEPTED = _pattern(
    r"\W*(?:but,? )?(?:other than that|otherwise)\b.*\b(?:no|never|nothing|perfect\w*|flawless\w*|every\w*)\b"
)
_PHRASE = _pattern(r"^\W*(?:for|from|in|on|at|with|after|before|as|since|when|while|because of|due to|to|by|of)\b")
_COURTESY = _pattern(r"^(?:many )?(?:thanks?|thx|cheers|hi|hello|regards)\b(?! to\b)(?:\W+\w+){0,5}\W*$")
# "Quick and easy setup" says both of the setup.
_ADJECTIVES = _pattern(r"\W*\w+ (?:and|&) (?:easy|simple|fast|quick) (?!(?:too?|enough)\b)\w+\W*")
_PRONOUN = _pattern(r"^\W*(?:it|they|that)\b")
_STAND_IN = _pattern(rf"^\W*(?:it|they|(?:this|these) {_VERB})\b")
_THE_ITEM = _pattern(r"\b(?:it|this|these)\b")
_NAMED = _pattern(
    rf"\b(?:the|my|our|its|their)(?: [\w-]+){{1,3}} {_VERB}",
    r"|^\W*(?!(?:i|it|this|that|there)\b)[\w-]+(?: life| quality)? (?:is|was) ",
)
_PART = _pattern(r"^\W*(?:the|my|its|their|our|his|her)\b")


@dataclass(frozen=True, slots=True)
class Statement:
    passage: Passage
    text: str
    quote: str | None
    """The statement as it may be printed, with any "but" that follows it. None if it can't stand alone."""
    alone: bool
    """The quote is this statement and no more."""


def statements(passages: Sequence[Passage]) -> list[Statement]:
    """What the reviewers assert, in order."""
    found: list[Statement] = []
    for passage, faithful in _in_context(passages):
        parts = _CONTRAST.split(passage.text)
        starts = [0, *(joint.end() for joint in _CONTRAST.finditer(passage.text))]
        for start, part in zip(starts, parts, strict=True):
            for offset, clause in _clauses(part):
                if (text := _plain(clause)) and not (_UNASSERTED.search(clause) or _COURTESY.match(text)):
                    alone = start == starts[-1]
                    quote = text if alone else _plain(passage.text[start + offset :])
                    framed = start and (_ELLIPTIC.search(text) or _FRAME.search(passage.text, 0, start))
                    if framed or _means_another_thing(text, passage.text[: start + offset]):
                        quote, alone = _plain(passage.text), False
                    usable = faithful and len(quote.split()) <= MOST_WORDS and not _is_fragment(quote)
                    usable &= not _EXCEPTED.match(clause)
                    matched = " ".join(text.split()[:MATCHED_WORDS])
                    found.append(Statement(passage, matched, quote if usable else None, alone))
    return found


def compounds(statements: Sequence[Statement]) -> Iterator[tuple[Statement, list[Statement]]]:
    """Each sentence that joins statements with no "but", as one statement, and those that it joins."""
    for passage, group in groupby(statements, lambda statement: statement.passage):
        parts, text = list(group), _plain(passage.text)
        plain = not (_CONTRAST.search(passage.text) or _UNASSERTED.search(passage.text))
        if len(parts) > 1 and plain and all(part.quote for part in parts) and len(text.split()) <= MOST_WORDS:
            yield Statement(passage, text, text, alone=True), parts


def whole_sentences(passages: Sequence[Passage]) -> list[Passage]:
    """The sentences that may be quoted whole; failing any, each review's last, which nothing takes back."""
    last = {passage.review: passage for passage in passages}
    found = (passage for passage, faithful in _in_context(passages) if faithful)
    return [passage for passage in found if not _UNASSERTED.search(_CONTRAST.split(passage.text)[-1])] or [
        *last.values()
    ]


def _in_context(passages: Sequence[Passage]) -> Iterator[tuple[Passage, bool]]:
    """Each sentence, and whether it means alone what it means between its neighbours."""
    for _, group in groupby(passages, lambda passage: passage.review):
        review = list(group)
        texts = ["", *(passage.text for passage in review), ""]
        for passage, before, after in zip(review, texts, texts[2:], strict=False):
            continues = _PRONOUN.match(passage.text) and _UNASSERTED.search(_CONTRAST.split(before)[-1])
            yield passage, not continues and not _TURN.match(after)


def _clauses(part: str) -> Iterator[tuple[int, str]]:
    """The clauses of a stretch that has no "but", each with its offset."""
    start = 0
    for joint in _JOINT.finditer(part):
        before = part[start : joint.start()]
        if _QUALIFIED.search(before) or _UNASSERTED.search(before):
            break
        if not joint["clause"] and _ADJECTIVES.fullmatch(part, start):
            break
        # "The lid is thin and very loose" and "not fast and easy" each stay whole.
        if _is_claim(before) and (joint["clause"] or not (NEGATION.search(before) or _PART.match(before))):
            yield start, before
            start = joint.end()
    yield start, part[start:]


def _means_another_thing(clause: str, before: str) -> bool:
    """Alone, an "it" is taken for the item. But its sentence may have named a part, or wandered off to anything."""
    if not _STAND_IN.match(clause):
        return False
    return bool(_NAMED.search(before) or (len(before.split()) > NEAR_WORDS and not _THE_ITEM.search(before)))


def _is_fragment(quote: str) -> bool:
    """Whether it leans on what came before it, or is a mere phrase, as "for the size of it" is."""
    return bool(_LEANING.search(quote) or (_PHRASE.match(quote) and not _PREDICATE.search(quote)))


def _is_claim(words: str) -> bool:
    """Whether it says something, unlike the first half of "the lid and the cord are thin"."""
    return len(words.split()) > 4 or bool(_PREDICATE.search(words))


def _plain(clause: str) -> str:
    rest = _OPENING.sub("", clause).strip()
    if _OPENING.fullmatch(rest.rstrip(".!… ") + " "):  # "Other than that..." and no more.
        return ""
    return tidy(rest) if any(map(str.isalpha, rest)) else ""
