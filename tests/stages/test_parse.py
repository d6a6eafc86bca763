import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnatar import Document
from cnatar.stages.embed import vectors
from cnatar.stages.parse import blocks
from cnatar.stages.parse.sentences import split


@pytest.mark.parametrize(
    "marked",
    [
        "She moved to the U.S.| The firm followed in 2020.",
        "The U.S. Senate met at 9 a.m. on Monday.| Sen. Alder spoke.",
        "He wore No. 7.| Did he score?| No.| Nobody did.",
        "It was signed by J. A. Marsh Jr. and filed.| Nothing happened.",
        '"Where is it?" Tom asked.| "Gone!" she said.| "It sank."| He sat down.',
        "It costs less (about 3.5 percent. See the table) than before.| Buy it.",
        "Wait... it moved.| So did I.| Then it stopped.",
        '"The wind has dropped. ...| We can sail tomorrow," she said.',
        "The dose was doubled.12| Nobody noticed.",
        "Call System.Console.Write or see Main.Java for that.| It works.",
        "the bus stops in june .| smith et al . agree .| it is empty .",
        "The winger scored twice in the match that we call The Derby of the North.",
        "To keep a second copy of the file, choose Save As from the menu.",
        "She once played the lead in the series Harbour Mysteries: The Last Boat.",
        "He leaned over the rail and said 'We sail at dawn.'",
        "She has always liked to read The Times on Sunday.",
    ],
)
def test_sentence_boundaries(marked):
    assert split(marked.replace("|", "")) == marked.split("| ")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ferry Returns\nBy A. Writer\nThe ferry is back.\nIt was away for a week.", "heading prose prose prose"),
        ("Prices rose.\nFigure 2: Prices by month\nThey fell again.", "prose caption prose"),
        ("Dear Sam,\nThe hall is booked.\n\n> Is the hall booked\n> for Friday?\nYes.", "prose prose quote prose"),
        ("Bring:\n- a tent that keeps out the wind and\n  the rain\n- a stove", "prose item item"),
        ("The report was sent to the members of the\n\ncommittee in May.\n\nNobody read it.", "prose prose"),
        (
            "The vote was put off again until the end of\nMarch, when the chair comes back from a trip to\nLisbon.",
            "prose",
        ),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_blocks_of_plain_text(text, expected, newline):
    assert [block.kind for block in blocks.text_blocks(text.replace("\n", newline))] == expected.split()


@given(st.lists(st.sampled_from([*"ab .!?\"'()\n\n。", "The", "Dr.", "word", "12", "…", "\t", "\r\n"]), max_size=60))
def test_no_word_is_lost_or_repeated(pieces):
    text = "Start " + "".join(pieces)
    letters = re.compile(r"[A-Zc-z]")  # "a)" and "b." can be list markers.
    assert letters.findall("".join(split(text))) == letters.findall(text)


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Maria bought a boat. She painted her cabin.", "Maria painted Maria's cabin."),
        ("The engineers checked the bridge. They found rust.", "engineers found rust."),
        ("The mayor, John Marsh, spoke in Leeds. He blamed the rain.", "Marsh blamed the rain."),
        ("The roof leaks. It is important that somebody climbs up.", "It is important that somebody climbs up."),
        ("LONDON (AP) -- Rain fell all day. He stayed at home.", "He stayed at home."),
        ("John Marsh III bought a boat. He sailed in May.", "Marsh sailed in May."),
        ("Nothing was said. They left early.", "They left early."),
    ],
)
def test_the_encoder_reads_sure_pronouns_as_their_antecedents(standard, text, read):
    analysis = standard.but(coref=True).parse(Document("", text))
    texts, starts, ends = vectors.resolved(analysis)
    assert texts[-1] == read
    words = [texts[s][a:b].lower() for s, a, b in zip(analysis.nodes.sentence, starts, ends, strict=True)]
    assert all(word.isalpha() and word in text.lower() for word in words)
    assert analysis.sentences[-1].text == text.split(". ")[-1]
    assert vectors.resolved(standard.parse(Document("", text)))[0] == split(text)
