"""What a sentence is, whatever it says: a statement, a label, furniture, or a remark that needs its context."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from cnatar.lexicons import phrases
from cnatar.stages.score.dangling import dangling
from cnatar.stages.score.sections import Sections
from cnatar.types.analysis import Analysis
from cnatar.types.arrays import Bools, among, places_in_runs, runs, where

FIGURES = 0.3  # The share of numbers that makes a sentence a table in disguise.
GREETING = 7  # Words. A longer sentence that opens with a greeting goes on to say something.

_SUBJECTS = ("nsubj", "nsubjpass", "nsubj:pass", "csubj", "expl", "sb", "ep")
# A quoted reply, a mail's header, a copyright line, a rule, a line of keywords.
_FURNITURE_START = re.compile(
    r"(?:>|&gt;)(?!\s?[\d=])|©|-{4}|(?i:from|to|cc|sent|date|subject|key ?words|index terms) ?[:—]"
)
# What leads into a quoted reply, the ends of entries in a list of references, and a claim of copyright.
_FURNITURE_END = re.compile(r"\bwrote:$|\b(?:doi ?:|DOI ?:|ISBN:?) ?\d\S*$|\bpp\. ?\d+ ?[-–] ?\d+\W*$|© ?\d{4}")
_CAPTION = re.compile(
    r"^(?:Image|Photo|Figure \d+|Table \d+) ?[:.;]|\( ?pictured\b"
    r"|\b[A-Z]\w+ \((?:left|right|centre|center)\)"
    r"|(?<=\w )\b[A-Z]\w+, (?:left|right|centre|center|pictured),(?! (?:and|or|right|left|cent))"
)
_CAPTION_HINTS = ("left", "right", "cent", "pictured", "Image", "Photo", "Figure", "Table")
_ADDRESS = re.compile(r"://\S|www\.\S|\S@\S")
_FIELD = re.compile(r"(?:\S+ ){0,3}\S+: (?:\S+ ){0,6}\S*\w")  # A line of a form: "Heard before: the full court".
_QUOTATION = re.compile(r"[\"“”„«»]|(?:^|\s)['‘`](?!(?:s|t|re|ve|ll|m|d) )")
_QUOTATION_MARK = re.compile(r"[\"”“„]")
_CLOSED = re.compile(r"[.!?。！？।؟][\"'”’“»«」』)\] ]*(?:\[\d+\] ?)*$")
_QUESTION = re.compile(r"[?？؟]\W*$")
_UNFINISHED = re.compile(r"(?:[:;,，：；…—]|--|\.\.\.|[;,] (?:and|or))$")
# After a dash, within brackets, or after a field's name: "Returns: zero if it fails.".
_BEGUN = re.compile(r"[–—,;] ?[a-z]|[^(\[]{4,}[^\d:;-][)\]]|\([^()]{25}|(?:\w+ )?\w+: ")
_DEFINED_TERM = re.compile(
    r"[^\"“‘]{0,24}[\"“‘][^\"”’]{1,50}[\"”’][^,;\"“]{0,60}? (?:also )?(?:means?|includes|is (?:an?|any|wh\w+ever))\b"
    r"|.*? (?:is|are) (?:also )?called (?:an? |the )?[\"“‘][^\"”’]{1,50}[\"”’]\.?$"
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
    referring: Bools
    """Its first words stand for something that was said before."""
    dangling: Bools
    """Further in, it has a "this option" or a "he" for something that it does not name."""
    unfinished: Bools
    """It breaks off, or begins in the middle."""
    fragment: Bools
    """It begins in the middle or with a field's name, or it has no finite verb: "Returned when the disk is full."."""
    question: Bools
    personal: Bools
    """Someone speaks as "I", or to "you"."""
    speech: Bools
    """That is within quotation marks."""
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
    tokens, sentences, cues = analysis.tokens, analysis.sentences, _cues(analysis)
    texts, ends = [s.text[:1000] for s in sentences], [s.text[-6:] for s in sentences]
    closed = where(_CLOSED.search(sentence.text[-60:]) for sentence in sentences)
    label = where(s.kind in ("heading", "caption") or _is_caption(s.text[:1000]) for s in sentences) | cues["caption"]
    furniture = _furniture(analysis, sections, cues, closed) | ~(label | _clauses(analysis, sections, closed))

    def unusual(marked: Bools) -> Bools:
        """Some texts have no capitals, no stops or no tenses at all."""
        return marked & (2 * marked[~furniture & ~label].sum() < (~furniture & ~label).sum())

    lower = unusual(where(text[:1].islower() and text.split(maxsplit=1)[0].islower() for text in texts))
    symbols = where(_SYMBOL.search(text) and _SYMBOL.search(_BRACKETS.sub("", text)) for text in texts)
    figures = np.bincount(tokens.sentence, among(tokens.pos, "NUM"), len(texts)) > FIGURES * (analysis.lengths + 5)
    subject = analysis.having(among(tokens.dep, *_SUBJECTS) & among(tokens.dep, "ROOT")[tokens.head])
    first = np.diff(tokens.sentence, prepend=-1) > 0
    participle = ~subject & analysis.having(first & among(tokens.dep, "ROOT") & tokens.inflected("VerbForm=Part"))
    verbless = unusual(~analysis.having(tokens.inflected("VerbForm=Fin")))
    within, quoting = _in_quotation(analysis), where(map(_QUOTATION.search, texts))
    personal = _personal(analysis, quoting)
    cues["definition"] |= where(map(_DEFINED_TERM.match, texts))
    return SentenceKinds(
        furniture=furniture,
        label=label,
        leaning=_opens_with_a_link(analysis) | (cues["continuing"] & ~cues["standalone"]) | within,
        referring=(cues["referring"] | cues["recalling"]) & ~cues["standalone"],
        dangling=dangling(analysis),
        unfinished=where(map(_UNFINISHED.search, ends)) | lower | unusual(~closed),
        fragment=lower | where(map(_BEGUN.match, texts)) | participle | (verbless & (sections.summing_up == 0)),
        question=where(map(_QUESTION.search, ends)),
        personal=personal,
        speech=personal & (quoting | within),
        command=~subject & tokens.parsed,
        formula=symbols | figures,
        citing=where(map(_CITATION.search, texts)),
        cues=cues,
    )


def _is_caption(text: str) -> bool:
    hinted = any(map(text.__contains__, _CAPTION_HINTS))  # This test is the quick one.
    return hinted and bool(_CAPTION.search(text))


def _clauses(analysis: Analysis, sections: Sections, closed: Bools) -> Bools:
    """Whether each sentence says something of something, and is no mere scrap."""
    tokens, lengths, sentences = analysis.tokens, analysis.lengths, analysis.sentences
    if tokens.parsed:
        verb = among(tokens.pos, "VERB", "AUX")
        clause = analysis.having(among(tokens.dep, *_SUBJECTS) & verb[tokens.head])
        # Parsers miss subjects, and commands have none: a long, finished sentence with a verb is believed.
        clause |= analysis.having(verb) & (lengths >= np.where(closed, 6, 12))
    else:
        clause = lengths >= np.where(closed, 4, 12)
    # The verb may lie in a heading such as "Purpose", or in the list that follows.
    leading = {(sentence.document, sentence.lead_in) for sentence in sentences}
    lead_in = where((s.document, s.paragraph) in leading and s.text.endswith((":", "：")) for s in sentences)
    return clause | lead_in | (closed & (sections.summing_up > 0) & (lengths >= 6))


def _furniture(analysis: Analysis, sections: Sections, cues: Mapping[str, Bools], closed: Bools) -> Bools:
    sentences = analysis.sentences
    marked = where(
        s.furniture or s.kind == "quote" or _FURNITURE_START.match(s.text) or _FURNITURE_END.search(s.text[-60:])
        for s in sentences
    )
    address = where(
        not shut and (_ADDRESS.search(s.text) or _FIELD.fullmatch(s.text))
        for s, shut in zip(sentences, closed, strict=True)
    )
    notice = cues["notice"] | where("©" in sentence.text for sentence in sentences)
    imprint = _imprint(analysis, sections, notice, closed)
    greeting = cues["small_talk"] & (analysis.lengths <= GREETING)
    return marked | address | imprint | greeting | cues["notice"] | sections.apparatus | analysis.repeats


def _opens_with_a_link(analysis: Analysis) -> Bools:
    """A conjunction comes first, or a pronoun of the third person first or second."""
    tokens = analysis.tokens
    place = places_in_runs(tokens.sentence, ~among(tokens.pos, "PUNCT"))[0]
    anaphor = among(tokens.pos, "PRON", "DET") & tokens.inflected("Person=3") & (place < 2)
    return analysis.having(anaphor | ((place == 0) & among(tokens.pos, "CCONJ")))


def _personal(analysis: Analysis, quoting: Bools) -> Bools:
    """An author's "we" is not personal, but one in a quotation is."""
    tokens, pronoun = analysis.tokens, among(analysis.tokens.pos, "PRON", "DET")
    speaker = pronoun & (tokens.inflected("Person=1", "Number=Sing") | tokens.inflected("Person=2"))
    return analysis.having(speaker) | (quoting & analysis.having(pronoun & tokens.inflected("Person=1")))


def _cues(analysis: Analysis) -> dict[str, Bools]:
    lists = phrases(analysis.language, "sentences")
    cues: dict[str, Bools] = defaultdict(lambda: np.zeros(len(analysis.sentences), bool))
    for place, sentence in enumerate(analysis.sentences):
        for name in lists.found(sentence.text):
            cues[name][place] = True
    return cues


def _imprint(analysis: Analysis, sections: Sections, notice: Bools, closed: Bools) -> Bools:
    """A notice that stands before the first heading, and the terms of copying: the next paragraph past any address."""
    front = sections.divided & where(not sentence.section for sentence in analysis.sentences)
    every = runs([(sentence.document, sentence.paragraph) for sentence in analysis.sentences])
    paragraph = np.cumsum(np.bincount(every, closed | notice) > 0)[every]
    marked = paragraph[front & notice]
    return front & (np.isin(paragraph, marked) | np.isin(paragraph - 1, marked)) if len(marked) else front & notice


def _in_quotation(analysis: Analysis) -> Bools:
    marks, paragraph, inside = [], -1, False
    for sentence in analysis.sentences:
        inside = was_inside = inside and sentence.paragraph == paragraph
        text = f" {sentence.text} "
        for mark in _QUOTATION_MARK.finditer(text):
            inside = mark[0] != "”" and text[mark.start() - 1] in " (" and text[mark.end()] != " "
        marks.append(was_inside or inside)
        paragraph = sentence.paragraph
    return np.array(marks, bool)
