"""What a sentence is, whatever it says: a statement, a label, furniture, or a remark that needs its context."""

import re
from dataclasses import dataclass

import numpy as np

from cnatar.stages.score.captions import unmarked_captions
from cnatar.types.analysis import Analysis
from cnatar.types.arrays import Bools, among

_SUBJECTS = ("nsubj", "nsubjpass", "nsubj:pass", "csubj", "expl", "sb", "ep")
_FURNITURE = re.compile(
    # Mail: quoted replies, headers, greetings and disclaimers.
    r"^(?:>|&gt;|-- )|\bwrote:$|-- ?original message|^(?:from|to|cc|sent|date|subject) ?: |^sent from my\b"
    r"|^(?:hi|hello|hey|dear|thanks|thank you|many thanks|cheers|regards|best wishes)\b.{0,24}$"
    r"|^(?:i )?hope (?:you|this|all)\b.{0,30}\bwell\b"
    r"|\bintended (?:solely|only|recipient)|\breceived this .{0,20}in error"
    # Pages: notices, credits, and calls to click.
    r"|©|^copyright\b|\ball rights reserved|\b(?:click|tap) here\b|^scroll down\b|^(?:read|see|learn) (?:more|also)\b"
    r"|^(?:please )?(?:subscribe|sign up|follow us|share this)\b|\bto unsubscribe\b|\b(?:we|site) uses? cookies\b"
    r"|\bcontributed to this (?:report|story|article)|\baccepting comments\b|\be-?mail to a friend\b"
    r"|^(?:watch|see|read) .* »[ .]*$"
    r"|^\W*(?:editor|transcriber)'s note\b|\bproject gutenberg\b|\bproofreading team\b|\bis licensed under\b"
    # An entry of a reference list.
    r"|\bdoi ?:|\bisbn\b|^retrieved \w+ \d|^in proceedings of\b|\bpp\. ?\d+ ?[-–] ?\d+\W*$|\barxiv preprint\b",
    re.IGNORECASE,
)
_BACK_MATTER = re.compile(
    r"[\d. ]*(?:references?|bibliography|works cited|further reading|external links|see also|acknowledge?ments?"
    r"|literatur(?:verzeichnis)?|quellen|einzelnachweise)\W*",
    re.IGNORECASE,
)
_MAIN_MATTER = re.compile(r"(?:appendix|chapter|part|anhang|kapitel)\b|\d+(?:\.\d+)* \w", re.IGNORECASE)
_CAPTION = re.compile(
    r"^(?:image|photo|figure \d+|table \d+) ?[:.;]|\( ?(?:pictured\b|(?:left|right|centre|center|above|l|r) ?\))"
    r"|, (?:left|right|centre|center|pictured(?: \w+)?|(?:seen|shown) here),"
    r"|\b(?:file|stock) (?:photo|image|picture)\b",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"https?://\S+|www\.\S+|\S@\S+")
_QUOTATION = re.compile(r"[\"“”„«»]|(?:^|\s)['‘`](?!(?:s|t|re|ve|ll|m|d) )")
_QUOTATION_MARK = re.compile(r"(?P<opening>(?<![^\s(])[\"“„](?=\S))|[\"”“]")
_CLOSED = re.compile(r"[.!?。！？][\"'”’“»«)\] ]*(?:\[\d+\] ?)*$")
_UNFINISHED = re.compile(r"(?:\?\W*|[:;,]|[;,] (?:and|or))$")
_CONTINUING = re.compile(
    r"^\W*(?:however|so|also|then|thus|still|instead|otherwise|therefore|moreover|furthermore|meanwhile|specifically"
    r"|(?:in|by) (?:addition|fact|contrast|particular|doing so)|for (?:example|instance)|as a result"
    r"|these|those|such|that|this(?! (?:paper|article|study|work|report|week|month|year)))\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class SentenceKinds:
    furniture: Bools
    """It is no part of what the author has to say: a signature, a quoted reply, a notice, a scrap."""
    label: Bools
    """A heading or caption. It names what matters, but states nothing."""
    leaning: Bools
    """It needs its neighbours: it opens with a pronoun or a connective, asks, or is part of a list or quotation."""
    personal: Bools
    """Someone speaks as "I", or to "you"."""

    @property
    def statement(self) -> Bools:
        return ~(self.furniture | self.label)


def kinds_of(analysis: Analysis) -> SentenceKinds:
    tokens, sentences, having = analysis.tokens, analysis.sentences, analysis.having
    pos, dep, inflected = tokens.pos, tokens.dep, tokens.inflected

    def matching(pattern: re.Pattern[str]) -> Bools:
        return np.array([bool(pattern.search(sentence.text[:1000])) for sentence in sentences], bool)

    kind = np.array([sentence.kind for sentence in sentences], object)
    verb, pronoun = among(pos, "VERB", "AUX"), among(pos, "PRON", "DET")
    # Parsers miss subjects, and commands have none: a long, finished sentence with a verb is believed.
    clause = having(among(dep, *_SUBJECTS) & verb[tokens.head])
    clause |= having(verb) & (analysis.lengths >= np.where(matching(_CLOSED), 6, 12))
    label = (kind == "caption") | matching(_CAPTION) | ((kind == "heading") & (_is_headline(analysis) | ~clause))
    label |= unmarked_captions(analysis)
    address = matching(_ADDRESS) & ~matching(_CLOSED)
    furniture = (kind == "quote") | matching(_FURNITURE) | address | _back_matter(analysis) | (~clause & ~label)

    spoken = np.cumsum(~among(pos, "PUNCT"))
    place = spoken - np.concatenate([[0], spoken])[np.searchsorted(tokens.sentence, tokens.sentence)]
    anaphor = pronoun & inflected("Person=3") & (place <= 2)
    connective = (place == 1) & among(pos, "CCONJ")
    speaker = pronoun & (inflected("Person=1", "Number=Sing") | inflected("Person=2"))
    personal = having(speaker) | (matching(_QUOTATION) & having(pronoun & inflected("Person=1")))
    leaning = (
        having(anaphor | connective) | matching(_CONTINUING) | matching(_UNFINISHED) | _part_of_quotation(analysis)
    )
    leaning |= (kind == "item") & np.array([sentence.text[:1].islower() for sentence in sentences], bool)
    return SentenceKinds(furniture | analysis.repeats, label, leaning, personal)


def _part_of_quotation(analysis: Analysis) -> Bools:
    marks, paragraph, inside = [], -1, False
    for sentence in analysis.sentences:
        inside = was_inside = inside and sentence.paragraph == paragraph
        for mark in _QUOTATION_MARK.finditer(sentence.text):
            inside = mark["opening"] is not None
        marks.append(was_inside or inside)
        paragraph = sentence.paragraph
    return np.array(marks, bool)


def _is_headline(analysis: Analysis) -> Bools:
    """A heading that reads as a sentence is still a heading if its format says so, or if it opens the document."""
    told = np.array([document.blocks is not None for document in analysis.documents], bool)
    return told[analysis.sources] | (np.diff(analysis.sources, prepend=-1) > 0)


def _back_matter(analysis: Analysis) -> Bools:
    inside, marks = None, []
    for sentence in analysis.sentences:
        if sentence.kind in ("heading", "item") and _BACK_MATTER.fullmatch(sentence.text) and sentence.paragraph > 2:
            inside = sentence.document
        elif sentence.kind == "heading" and (
            analysis.documents[sentence.document].blocks is not None or _MAIN_MATTER.match(sentence.text)
        ):
            inside = None
        marks.append(inside == sentence.document)
    return np.array(marks, bool)
