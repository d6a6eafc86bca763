"""Sections, numbers, speakers and pages, from plain text and from a reader's blocks."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cnatar import Document, Ranker
from cnatar.types.document import Block

RANKER = Ranker.load("fast", parser="tokenizer", language="en")


def parsed(text, **fields):
    return RANKER.parse(Document("", text, **fields))


def sections(text):
    """The section of each sentence that begins with "In", which names the right one."""
    return [" > ".join(s.section) for s in parsed(text).sentences if s.text.startswith("In ")]


def from_blocks(*rows, **fields):
    text, blocks = "", []
    for words, kind, level in rows:
        blocks.append(Block(len(text), len(text) + len(words), kind, level))
        text += words + "\n\n"
    return parsed(text, blocks=tuple(blocks), **fields)


OUTLINES = {
    "decimal": (
        "1. Scope\n\nIn one.\n\n2. Payment\n\n2.1 Late fees\n\nIn two.\n\n2.2 In three no heading stands.\n\n"
        "Appendix A. Forms\n\nA.1 Order form\n\nIn four.\n\nA.2 Receipt\n\nIn five.",
        "1. Scope|2. Payment > 2.1 Late fees|2. Payment|"
        "Appendix A. Forms > A.1 Order form|Appendix A. Forms > A.2 Receipt",
    ),
    "a list within a section": (
        "1. Scope\n\nIn one.\n\n2. Steps\n\nDo this:\n\n1. Open the lid.\n2. Pour the water.\n3. In two, wait.\n\n"
        "In three.\n\n3. Care\n\nIn four.",
        "1. Scope|2. Steps|2. Steps|3. Care",
    ),
    "run in": (
        "ARTICLE I\nSALE\n\n1.1 Price. In one.\n\n1.2 Late Fees. In two.\n\n(a) In three;\n\n"
        "ARTICLE II\nTERM\n\nIn four.",
        "ARTICLE I SALE > 1.1 Price|ARTICLE I SALE > 1.2 Late Fees|ARTICLE I SALE > 1.2 Late Fees|ARTICLE II TERM",
    ),
    "statute": (
        "SEC. 2. GRANTS.\n\n(a) General rule.--In one.\n\n(b) Limits.--In two.\n\nSEC. 3. REPORT.\n\nIn three.",
        "SEC. 2. GRANTS > (a) General rule|SEC. 2. GRANTS > (b) Limits|SEC. 3. REPORT",
    ),
    "a body in lower case": (
        "1. Terms and conventions that are used here\n\nbyte: 8 bits. In one.\n\n2. Use\n\nIn two.",
        "1. Terms and conventions that are used here|2. Use",
    ),
    "paper": (
        "Deep Otters\n\nAbstract\n\nIn one.\n\n1 Introduction\n\nIn two.\n\n2 Method\n\n2.1 Data\n\nIn three.\n\n"
        "References\n\nIn four.",
        "Abstract|1 Introduction|2 Method > 2.1 Data|References",
    ),
    "study": (
        "Methods\n\nIn one.\n\nSample size\n\nIn two.\n\nResults\n\nIn three.\n\nDiscussion\n\nIn four.",
        "Methods|Methods > Sample size|Results|Discussion",
    ),
    "capitals": (
        "It is decided.\n\nTHE FACTS\n\nIn one.\n\nEarly years\n\nIn two.\n\nORDER\n\nIn three.",
        "THE FACTS|THE FACTS > Early years|ORDER",
    ),
    "underlined": (
        "Care\n====\nIn one.\n\nOil\n---\nIn two.\n\nRepair\n======\nIn three.",
        "Care|Care > Oil|Repair",
    ),
    "wiki": (
        "In one.\n\n== Life ==\nIn two.\n=== Diet ===\nIn three.\n== Range ==\nIn four.",
        "|Life|Life > Diet|Range",
    ),
    "markdown": (
        "# Ferry\n\nIn one.\n\n## Use\n\n```\n# no heading\n```\n\nNo Heading Either\n\nIn two.\n\n"
        "### More ###\n\nIn three.",
        "|Use|Use > More",
    ),
    "indented body": (
        "Abstract\n\n   In one we say what this is.\n\n1.  Terms\n\n   Sender\n\n   In two we say who sends it.\n\n"
        "2.  Use\n\n   In three we use it.\n\nPeople To Write To\n\n   In four we list them.",
        "Abstract|1. Terms|2. Use|People To Write To",
    ),
    "chinese": (
        "第一章 总则\n\n一、范围\n\nIn one.\n\n二、用语\n\nIn two.",
        "第一章 总则 > 一、 范围|第一章 总则 > 二、 用语",
    ),
    "no headings": (
        "As root:\n\n# apt update\n\nWe need these.\n\nEggs\nMilk\nBread\nSalt\n\nIn one.\n\n"
        "1. Eggs\n2. Milk\n\nIn two.\n\n"
        'Section 2 says so.\n\nIn three.\n\n"Who Is There?"\n\nIn four.',
        "|||",
    ),
}


@pytest.mark.parametrize("name", OUTLINES)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_sections(name, newline):
    text, expected = OUTLINES[name]
    assert sections(text.replace("\n", newline)) == expected.split("|")


def centred(*lines):
    return "".join(f"{line.center(72).rstrip()}\n" for line in lines) + "\n"


@pytest.mark.parametrize(
    ("opening", "title"),
    [
        ("Council approves new bridge\n\n", "Council approves new bridge"),
        ("Monday, 3 March 2021\nCouncil approves new bridge\nBy Ann Lee\n", "Council approves new bridge"),
        ("2021-03-03\n\n# New bridge\n\n", "New bridge"),
        ("Exhibit 10.2\n\nSUPPLY AGREEMENT\n\n", "SUPPLY AGREEMENT"),
        ("Ferry Group          A. Lee\nNote 12          March 2020\n\n        The Signal\n\n", "The Signal"),
        (
            "Ferry Group        A. Lee\nNote 12        Harbour Trust\n" + f"{'B. Chu':>60}\n" * 18 + "\nThe Signal\n\n",
            "The Signal",
        ),
        (centred("Report from the Workshop", "on Ferry Signals"), "Report from the Workshop on Ferry Signals"),
        (centred("Ferry Signals:", "A Survey"), "Ferry Signals: A Survey"),
        (centred("Ferry Signals", "Ann Lee"), "Ferry Signals"),
        (centred("Ferry Signals", "Version 3, 29 June 2007"), "Ferry Signals"),
        ("The Floods of March 2020\n\n", "The Floods of March 2020"),
        ("Introduction\n\n", None),
        ("Dear Sam,\n\n", None),
        ("", None),
    ],
)
def test_titles(opening, title):
    analysis = parsed(opening + "The council met on Monday. It voted.")
    assert analysis.documents[0].title == title
    assert not title or {sentence.section for sentence in analysis.sentences} == {()}


def test_items_have_numbers_depths_and_lead_ins():
    text = "The buyer must:\n(a) pay, either\n  (i) in cash, or\n  (ii) by card; and\n(b) collect.\n\nThat is all."
    assert [(s.marker, s.level, s.lead_in, s.text) for s in parsed(text).sentences] == [
        ("", 0, None, "The buyer must:"),
        ("(a)", 1, 0, "pay, either"),
        ("(i)", 2, 1, "in cash, or"),
        ("(ii)", 2, 1, "by card; and"),
        ("(b)", 1, 0, "collect."),
        ("", 0, None, "That is all."),
    ]


def test_a_list_within_a_paragraph():
    found = parsed("The terms are: 1. Leave by ten. 2. Stack the chairs. Lock up.").sentences
    assert [(s.marker, s.text) for s in found] == [
        ("", "The terms are:"),
        ("1.", "Leave by ten."),
        ("2.", "Stack the chairs."),
        ("2.", "Lock up."),
    ]


def test_a_number_that_wrapping_put_first_on_a_line_is_no_marker():
    text = (
        "The work must carry notices stating that it is released under\n"
        "this licence and under any condition that was added by section\n7.  This changes nothing else."
    )
    assert [s.text[-10:] for s in parsed(text).sentences] == ["section 7.", "hing else."]


def test_an_indented_paragraph_that_opens_with_a_long_name_is_whole():
    opening = (
        "The Northern Isles Ferry Booking and Refund\n   Interchange/Format (NIFBRIF) lets an agent sell a seat on\n"
    )
    rest = "   any boat of the fleet, and take the money back when it\n   does not sail."
    first = parsed(f"Booking\n\nAbstract\n\n   {opening}{rest}").sentences[-1]
    assert first.text.startswith("The Northern Isles") and first.section == ("Abstract",)


def test_a_bracket_holds_a_sentence_together_over_a_short_line():
    text = "The boat stops (see\n<https://ferry.example/times>), and then turns.\nIt is late (again)\nNobody minds."
    assert [s.text[:12] for s in parsed(text).sentences] == ["The boat sto", "It is late (", "Nobody minds"]


def test_code_is_set_aside_and_indented_prose_is_not():
    analysis = parsed("Call it so:\n\n    x = ferry(1)\n    print(x)\n\nShe said:\n\n    We sail at dawn, or never\n")
    assert [(s.kind, s.text, s.lead_in) for s in analysis.unranked] == [("code", "x = ferry(1)\n    print(x)", 0)]
    assert [s.text for s in analysis.sentences] == ["Call it so:", "She said:", "We sail at dawn, or never"]


def test_a_readers_blocks():
    analysis = from_blocks(
        ("Terms", "heading", 1),
        ("7. Payment", "heading", 2),
        ("7.2 Late fees", "heading", 3),
        ("The rates are these.", "prose", 0),
        ("Days: 30; Rate: 4%", "row", 0),
        ("7.3 Nothing is set off.", "prose", 0),
        ("10 Things to know", "heading", 2),
        title="Terms",
    )
    assert [(s.marker, s.text, s.section) for s in analysis.sentences] == [
        ("", "Terms", ()),
        ("7.", "Payment", ("7. Payment",)),
        ("7.2", "Late fees", ("7. Payment", "7.2 Late fees")),
        ("", "The rates are these.", ("7. Payment", "7.2 Late fees")),
        ("7.3", "Nothing is set off.", ("7. Payment",)),
        ("", "10 Things to know", ("10 Things to know",)),
    ]
    assert [(s.text, s.lead_in) for s in analysis.unranked] == [("Days: 30; Rate: 4%", 3)]


def test_given_sentences_keep_their_text_and_learn_their_place():
    lines = ["1. Roof", "Ann: It leaks.", "Bob: We know.", "2. Hall", "Ann: It is shut.", "Bob: Good."]
    found = RANKER.parse(Document.from_sentences("", lines)).sentences
    assert [s.text for s in found] == lines
    assert [(s.section, s.speaker) for s in found[1::3]] == [(("1. Roof",), "Ann"), (("2. Hall",), "Ann")]


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ("Ann Lee: So it leaked and\nBob: yeah I saw\nAnn Lee: we left.", "Ann Lee|Bob|Ann Lee"),
        ("[00:01] ann: so\n[00:02] bob: yes we did\n[00:05] ann: no\n[00:09] bob: ok", "ann|bob|ann|bob"),
        ("Ann Lee   0:03\nWe start.\n\nBob Ray   0:09\nYes\n\nAnn Lee   0:12\nGood.", "Ann Lee|Bob Ray|Ann Lee"),
        ("ANN: We start.\n\nIt is late.\n\nBOB: Yes.\n\nANN: Good.", "ANN|ANN|BOB|ANN"),
        ("Q. Where were you?\nA. At home.\nQ. Alone?\nA. Yes.", "Q|A|Q|A"),
        ("发言人1：大家好。\n\n发言人2：谢谢。", "发言人1|发言人2"),
        ("Ann: It leaks.\n\nAnn: It is old.", "Ann|Ann"),
        ("They met.\n\nAnn: Did you go?\nBob: I did.\nAnn: Good.\n\nBoth left at six.", "|Ann|Bob|Ann|"),
        ("Note: we back up.\nStep 1: You open it.\nStep 2: You pour.\nNote: it is hot.", "|||"),
        ("Latency: The wait.\nGross Margin: What is left.\nChurn: Who leaves.", "||"),
        ("Colour: red\nSize: 4\nMaker: Ash\nColour: blue\nSize: 5\nMaker: Elm", "|||||"),
        ("Features:\nIt flies.\nBug fixes:\nIt lands.\nFeatures:\nIt turns.\nBug fixes:\nIt stops.", "|||||||"),
        ("Reuters: The bridge fell.\nNobody was hurt.", "|"),
    ],
)
def test_speakers(text, speakers):
    found = parsed(text).sentences
    assert [s.speaker or "" for s in found] == speakers.split("|")
    assert not any(s.speaker and s.speaker + ":" in s.text for s in found)


def test_the_fittings_of_a_mail_are_furniture():
    text = (
        "From: Ann\nTo: Sam\nSubject: Hall\n\nHi Sam,\n\nThanks\n\nThe hall is booked for all of us on Friday.\n\n"
        "Best regards,\nAnn Lee\nHead of Events\n\n> Is it booked?"
    )
    assert [s.text for s in parsed(text).sentences if not s.furniture] == [
        "Thanks",
        "The hall is booked for all of us on Friday.",
        "Is it booked?",
    ]


@pytest.mark.parametrize("feed", ["\f\n", ""])
def test_pages(feed):
    pages = [
        "Contents\n\n   1. Sending . . . . . . 2\n   2. Closing . . . . . . 3",
        "1. Sending\n\n   A sender must put a length before each message, so that the",
        "   Receiver can find its end.\n\n2. Closing\n\n   Either side may close.",
    ]
    head = "Note 12      The Signal      March 2020\n\n"
    text = "".join(f"{head * (n > 1)}{page}\n\nAsh & Elm     [Page {n}]\n{feed}" for n, page in enumerate(pages, 1))
    analysis = parsed(text)
    assert [s.text for s in analysis.sentences if s.kind != "heading" and not s.furniture] == [
        "A sender must put a length before each message, so that the Receiver can find its end.",
        "Either side may close.",
    ]
    assert [page for _, page in analysis.documents[0].pages] == [1, 2, 3]
    assert text[analysis.sentences[-1].start : analysis.sentences[-1].end] == "Either side may close."


def test_a_chapter_that_opens_each_page_is_no_running_head():
    text = "\f".join(f"Chapter {n}\n\nIn {n} we sail." for n in (1, 2, 3))
    assert sections(text) == ["Chapter 1", "Chapter 2", "Chapter 3"]


PIECES = [
    *["word", "Word", "WORD", "The", "the", "Dr.", "12", "3.5", "%", "±", "€", "好", "👍"],
    *[" ", " ", " ", " ", ". ", "! ", "?", "…", "。", ", ", ": ", '"', "(", ")", "[1]"],
    *["\n", "\n", "\n\n", "\n\n", "\r\n", "\n    ", "\t", "\n1. ", "\n2. ", "\n(a) ", "\n1.1 ", "\nChapter 2", " 2. "],
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=50))
def test_no_word_or_sign_is_lost_or_repeated(pieces):
    """Only a number, or a speaker's label, may lie between two sentences, and the next one carries it."""
    text = "Start " + "".join(pieces) + " end"
    analysis, end = parsed(text), 0
    for sentence in sorted([*analysis.sentences, *analysis.unranked], key=lambda sentence: sentence.start):
        assert sentence.start >= end
        assert text[sentence.start : sentence.end].split() == sentence.text.split()
        gap = "".join(text[end : sentence.start].split())
        assert sentence.speaker or gap in ("", "".join(sentence.marker.split()))
        end = sentence.end
    assert end == len(text)


def test_comments_in_a_listing_are_no_headings_and_hide_none():
    listing = "".join(
        f"port: {port}\n# Listen on {name}\n" for port, name in [(80, "Web"), (25, "Mail"), (22, "Shell")]
    )
    text = f"Guide\n\nFirst Steps\n\nCopy the file to the server.\n\nThe File\n\nIt looks like this one.\n\n{listing}"
    assert [s.text for s in parsed(text).sentences if s.kind == "heading"] == ["Guide", "First Steps", "The File"]


def test_ruled_tables_do_not_hide_the_headings_of_a_numbered_document():
    table = "Pier  Fare\n----------\nNorth  4\n\n"
    parts = "".join(
        f"{n}. Part {name}\n\nThe ferry calls here.\n\n{table * (n < 3)}" for n, name in enumerate("ABCD", 1)
    )
    found = parsed(f"Fares\n\nAbstract\n\nThis note lists the fares of the ferry.\n\n{parts}").sentences
    assert next(s.section for s in found if s.text.startswith("This note")) == ("Abstract",)


def test_a_time_in_brackets_is_no_part_of_a_turn():
    text = "Ann: (00:04) Did you ring?\n\nBo: I did.\n\n[24:09] I rang twice.\n\nAnn: 10:30 suits me."
    assert [(s.speaker, s.text) for s in parsed(text).sentences] == [
        ("Ann", "Did you ring?"),
        ("Bo", "I did."),
        ("Bo", "I rang twice."),
        ("Ann", "10:30 suits me."),
    ]


def test_captions_that_arrive_as_text_have_speakers_and_keep_their_offsets():
    text = "WEBVTT\n\n00:01.000 --> 00:02.000\nAnn Lee: It leaks\n\n00:02.000 --> 00:03.000\nBob Ray: I know.\n"
    assert [(s.speaker, text[s.start : s.end]) for s in parsed(text).sentences] == [
        ("Ann Lee", "It leaks"),
        ("Bob Ray", "I know."),
    ]


def test_unpunctuated_speech_is_cut_and_a_long_written_sentence_is_not():
    words = " ".join(["so we feed it flour and water every single morning"] * 8)
    assert [len(s.text.split()) for s in parsed(words).sentences] == [10] * 8
    assert len(parsed(f"Then {words}.").sentences) == 1
