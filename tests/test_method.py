"""What the standard method promises of its top sentences."""

import pytest

from cnatar import Document
from cnatar.stages.form import form_of
from cnatar.stages.standing import positional_trust

BODY = [
    "The town council voted to close the old ferry pier after divers found rot in its legs.",
    "Boats will use the fishing quay until a new pier opens next spring.",
    "The repairs would have cost more than building again.",
    "Shops near the pier expect to lose a third of their summer trade.",
    "A shuttle bus will link the quay with the station.",
]
MAIL = """Hi all,

I booked the hall for the winter concert, but the hall is only free on the 12th. Can you tell me by Friday whether the
choir can sing on that date?

Best wishes,
Choir Secretary
Winter Concert Committee, 4 Hall Road
Phone 555 0100

On Monday, the conductor wrote:
> We need a hall for the winter concert, and the choir
> needs a date for the winter concert soon.
"""
OTHER = (
    "A late frost has ruined the cherry harvest in the valley. Growers lit fires in the orchards to save the blossom."
)


@pytest.mark.parametrize(
    "extra",
    [
        "Ferry Pier To Close After Council Vote",
        "Figure 1: The old ferry pier, which the town council voted to close.",
        "Subscribe to our newsletter for more on the town council and the ferry pier.",
        "Copyright 2026 Ferry Pier Town News. All rights reserved.",
        "> The council should close the ferry pier before the boats sink.",
        "The old ferry pier.",
    ],
)
def test_what_is_no_statement_ranks_below_every_statement(fast, extra):
    ranking = fast.rank("\n\n".join([extra, *BODY]))
    assert {sentence.text for sentence in ranking.top(5)} == set(BODY)
    assert {sentence.text for sentence in ranking.within(50)} < set(BODY)


def test_a_reference_list_ranks_last(fast):
    entry = "Harbour Board (2019). Why the town council closed the ferry pier and how boats use the quay."
    assert {s.text for s in fast.rank("\n\n".join([*BODY, "References", entry])).top(5)} == set(BODY)


def test_a_near_repeat_waits(fast):
    again = "After divers found rot in its legs, the town council voted to close the old ferry pier."
    assert len({s.text for s in fast.rank(" ".join([*BODY, again])).top(5)} & {BODY[0], again}) == 1


def test_in_a_mail_the_message_comes_first(fast):
    assert [sentence.text[:8] for sentence in fast.rank(MAIL).top(2, order="document")] == ["I booked", "Can you "]


def test_sentences_that_need_their_neighbours(fast):
    text = 'The pier closed. However, boats call. It was old. Who pays? "Nobody knows. Money is short," a clerk said.'
    text += "\nThe plan has two parts:\n- the council borrows the money"
    assert form_of(fast.parse(Document("", text))).leaning.tolist() == [False] + [True] * 7


def test_position_is_trusted_in_a_report_and_not_in_a_conversation(fast):
    report, mail = (fast.parse(Document("", text)) for text in (" ".join(BODY), MAIL))
    assert positional_trust(form_of(report), report.sources)[0] == 1
    assert positional_trust(form_of(mail), mail.sources)[0] == 0


def test_a_stated_structure_moves_the_weight(fast, article):
    def mean_place(structure):
        return sum(s.index * s.score for s in fast.but(structure=structure).rank(article))

    assert mean_place("inverted-pyramid") + 2 < mean_place("rectangle") < mean_place("pyramid") - 2


@pytest.mark.parametrize(("query", "word"), [("Will wildlife be harmed?", "seals"), ("What will it cost?", "euros")])
def test_a_question_chooses_its_answer(fast, article, query, word):
    assert word not in str(fast.rank(article).top(2))
    assert word in str(fast.rank(article, query=query).top(2))


def test_merging_chooses_a_repeated_fact_once(fast):
    leads = [
        BODY[0],
        "Divers found rot in the legs of the old ferry pier, and the town council voted to close it.",
        "The old ferry pier will close, the town council voted, after rot was found in its legs by divers.",
    ]
    texts = [f"{lead} {rest}" for lead, rest in zip(leads, BODY[1:], strict=False)]
    ranking = fast.rank_merged([Document(f"source-{place}", text) for place, text in enumerate(texts)])
    assert len({sentence.text for sentence in ranking.top(4)} & set(leads)) == 1
    assert all(texts[int(s.source[-1])][s.start : s.end] == s.text for s in ranking)


def test_when_merging_position_counts_within_each_document(fast):
    forth, back = ({s.text: s.score for s in fast.rank_merged([" ".join(BODY), OTHER][::step])} for step in (1, -1))
    assert forth == pytest.approx(back, rel=1e-3)
