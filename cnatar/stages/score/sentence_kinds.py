"""What a sentence is, whatever it says: a statement, a label, furniture, or a remark that needs its context."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from cnatar.lexicons import phrases
from cnatar.stages.score.sections import Sections
from cnatar.types.analysis import Analysis
from cnatar.types.arrays import Bools, among, runs

FIGURES = 0.3  # The share of numbers that makes a sentence a table in disguise.
GREETING = 7  # Words. A longer sentence that opens with a greeting goes on to say something.

_SUBJECTS = ("nsubj", "nsubjpass", "nsubj:pass", "csubj", "expl", "sb", "ep")
# A quoted reply, a mail's header, a copyright line, a line of keywords.
_FURNITURE_START = re.compile(
    r"(?:>|&gt;)(?!\s?[\d=])|©|(?i:from|to|cc|sent|date|subject|key ?words|index terms) ?[:—]"
)
# What leads into a quoted reply, and the ends of entries in a list of references.
_FURNITURE_END = re.compile(r"\bwrote:$|\b(?:doi ?:|DOI ?:|ISBN:?) ?\d\S*$|\bpp\. ?\d+ ?[-–] ?\d+\W*$")
_CAPTION = re.compile(
    r"^(?:Image|Photo|Figure \d+|Table \d+) ?[:.;]|\( ?pictured\b"
    r"|\b[A-Z]\w+ \((?:left|right|centre|center)\)"
    r"|(?<=\w )\b[A-Z]\w+, (?:left|right|centre|center|pictured),(?! (?:and|or|right|left|cent))"
)
_CAPTION_HINTS = ("left", "right", "cent", "pictured", "Image", "Photo", "Figure", "Table")
_ADDRESS = re.compile(r"://\S|www\.\S|\S@\S")
_QUOTATION = re.compile(r"[\"“”„«»]|(?:^|\s)['‘`](?!(?:s|t|re|ve|ll|m|d) )")
_QUOTATION_MARK = re.compile(r"[\"”“„]")
_CLOSED = re.compile(r"[.!?。！？।؟][\"'”’“»«」』)\] ]*(?:\[\d+\] ?)*$")
_QUESTION = re.compile(r"[?？؟]\W*$")
_UNFINISHED = re.compile(r"(?:[:;,，：；…—]|--|\.\.\.|[;,] (?:and|or))$")
_DEFINED_TERM = re.compile(
    r"[^\"“‘]{0,24}[\"“‘][^\"”’]{1,50}[\"”’][^,;\"“]{0,60}? (?:also )?(?:means?|includes|is an?)\b"
)
_BRACKETS = re.compile(r"\([^()]*\)")
_SYMBOL = re.compile("[=^{}\\\\|\u2200-\u22ff\U0001d400-\U0001d7ff]")
_CITATION = re.compile(r"\[\d+[\],–-]|\bet al\b|[a-z\d.],? \(?(?:19|20)\d\d[a-z]?\)| v\. |§|U\.S\.C|C\.F\.R")


@dataclass(frozen=True)
class SentenceKinds:
    """Each has an entry a sentence."""

    furniture: Bools
    """It is no part of what the author has to say: a signature, a quoted reply, a notice, a scrap."""
    label: Bools
    """A heading or caption. It names what matters, but states nothing."""
    leaning: Bools
    """It needs its neighbours: it opens with a pronoun or a connective, or is part of a quotation."""
    unfinished: Bools
    """It breaks off, or begins in the middle."""
    question: Bools
    personal: Bools
    """Someone speaks as "I", or to "you"."""
    command: Bools
    """Its main verb has no subject."""
    formula: Bools
    """It is largely symbols or figures."""
    citing: Bools
    """It tells of other people's work."""
    cues: Mapping[str, Bools]
    """For each list of the language's lexicon, whether it has one of its phrases."""

    @property
    def statement(self) -> Bools:
        return ~(self.furniture | self.label)


def kinds_of(analysis: Analysis, sections: Sections) -> SentenceKinds:
    tokens, sentences, having, lengths = analysis.tokens, analysis.sentences, analysis.having, analysis.lengths
    pos, dep, inflected = tokens.pos, tokens.dep, tokens.inflected
    texts, cues = [sentence.text[:1000] for sentence in sentences], _cues(analysis)
    ends = [sentence.text[-60:] for sentence in sentences]

    def where(found: object) -> Bools:
        return np.fromiter(map(bool, found), bool, len(sentences))  # type: ignore[call-overload]

    def unusual(marked: Bools) -> Bools:
        """Some texts have no capitals or no stops at all."""
        return marked & (marked[~furniture & ~label].sum() < 0.5 * (~furniture & ~label).sum())

    kind = np.array([sentence.kind for sentence in sentences], object)
    closed = where(map(_CLOSED.search, ends))
    verb, pronoun = among(pos, "VERB", "AUX"), among(pos, "PRON", "DET")
    subject = having(among(dep, *_SUBJECTS) & verb[tokens.head])
    # Parsers miss subjects, and commands have none: a long, finished sentence with a verb is believed.
    clause = subject | (having(verb) & (lengths >= np.where(closed, 6, 12)))
    if not any(dep):  # Without a parse, its length and its stop are all there is to go by.
        subject = clause = lengths >= np.where(closed, 4, 12)
    clause |= closed & (sections.summing_up > 0) & (lengths >= 6)  # A heading such as "Purpose" supplies the verb.
    caption = where(any(map(text.__contains__, _CAPTION_HINTS)) and _CAPTION.search(text) for text in texts)
    label = (kind == "caption") | caption | cues["caption"] | (kind == "heading")
    furniture = (
        (kind == "quote") | where(sentence.furniture for sentence in sentences) | sections.apparatus | analysis.repeats
    )
    furniture |= where(map(_FURNITURE_START.match, texts)) | where(map(_FURNITURE_END.search, ends)) | cues["notice"]
    furniture |= _imprint(analysis, sections, cues["notice"] | where("©" in text for text in texts))
    furniture |= where(not shut and _ADDRESS.search(text) for text, shut in zip(texts, closed, strict=True))
    furniture |= (cues["small_talk"] & (lengths <= GREETING)) | (~clause & ~label)

    spoken = np.cumsum(~among(pos, "PUNCT"))
    place = spoken - np.concatenate([[0], spoken])[np.searchsorted(tokens.sentence, tokens.sentence)]
    anaphor = pronoun & inflected("Person=3") & (place <= 2)
    connective = (place == 1) & among(pos, "CCONJ")
    speaker = pronoun & (inflected("Person=1", "Number=Sing") | inflected("Person=2"))
    we = having(pronoun & inflected("Person=1"))
    quoting = where(has and _QUOTATION.search(text) for text, has in zip(texts, we, strict=True))
    lower = where(text[:1].islower() and text.split(maxsplit=1)[0].islower() for text in texts)
    figures = np.bincount(tokens.sentence, among(pos, "NUM"), len(sentences)) > FIGURES * (lengths + 5)
    cues["definition"] |= where(map(_DEFINED_TERM.match, texts))
    return SentenceKinds(
        furniture=furniture,
        label=label,
        leaning=having(anaphor | connective)
        | (cues["continuing"] & ~cues["standalone"])
        | _part_of_quotation(analysis),
        unfinished=where(_UNFINISHED.search(end[-6:]) for end in ends) | unusual(lower) | unusual(~closed),
        question=where(_QUESTION.search(end[-6:]) for end in ends),
        personal=having(speaker) | quoting,
        command=~having(among(dep, *_SUBJECTS) & among(dep, "ROOT")[tokens.head]) & any(dep),
        formula=where(_SYMBOL.search(text) and _SYMBOL.search(_BRACKETS.sub("", text)) for text in texts) | figures,
        citing=where(map(_CITATION.search, texts)),
        cues=cues,
    )


def _cues(analysis: Analysis) -> dict[str, Bools]:
    lists = phrases(analysis.language, "sentences")
    cues: dict[str, Bools] = defaultdict(lambda: np.zeros(len(analysis.sentences), bool))
    for place, sentence in enumerate(analysis.sentences):
        for name in lists.found(sentence.text):
            cues[name][place] = True
    return cues


def _imprint(analysis: Analysis, sections: Sections, notice: Bools) -> Bools:
    """The paragraph of a notice that stands before the first heading, and the one after it: the terms of copying."""
    front = sections.divided & np.array([not sentence.section for sentence in analysis.sentences], bool)
    paragraph = runs([(sentence.document, sentence.paragraph) for sentence in analysis.sentences])
    marked = paragraph[front & notice]
    return front & (np.isin(paragraph, marked) | np.isin(paragraph - 1, marked)) if len(marked) else front & notice


def _part_of_quotation(analysis: Analysis) -> Bools:
    marks, paragraph, inside = [], -1, False
    for sentence in analysis.sentences:
        inside = was_inside = inside and sentence.paragraph == paragraph
        text = f" {sentence.text} "
        for mark in _QUOTATION_MARK.finditer(text):
            inside = mark[0] != "”" and text[mark.start() - 1] in " (" and text[mark.end()] != " "
        marks.append(was_inside or inside)
        paragraph = sentence.paragraph
    return np.array(marks, bool)
