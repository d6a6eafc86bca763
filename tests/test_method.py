"""What the standard method promises of its top sentences."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import poisson

from cnatar import Document
from cnatar.stages.score.priors import positional_trust
from cnatar.stages.score.sections import sections_of
from cnatar.stages.score.sentence_kinds import kinds_of
from cnatar.stages.score.word_roles import roles_of
from cnatar.stages.select.expected_counts import expected_counts
from cnatar.stages.select.poisson import Gains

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
def test_what_is_no_statement_ranks_below_every_statement(standard, extra):
    ranking = standard.rank("\n\n".join([extra, *BODY]))
    assert {sentence.text for sentence in ranking.top(5)} == set(BODY)
    assert {sentence.text for sentence in ranking.within(50)} < set(BODY)


def kinds(ranker, text):
    analysis = ranker.parse(Document("", text))
    return kinds_of(analysis, sections_of(analysis))


@pytest.mark.parametrize(
    ("sentence", "caption"),
    [
        ("The mayor, Ann Marsh, left, opened the ferry pier in 1990.", True),
        ("Ann Marsh (right) opened the ferry pier in 1990.", True),
        ("The ferry pier (pictured) was opened in 1990.", True),
        ("Parties of the left, right, and centre opened the ferry pier.", False),
        ("Boats turn at the buoy, left, and then make for the pier.", False),
        ("The death toll stands at 412.", False),
        ("The minister visits the ferry pier on Monday.", False),
        ("Passengers wait for news of the last boat.", False),
    ],
)
def test_a_caption_that_runs_into_the_text_is_known_by_its_pointers(standard, sentence, caption):
    text = " ".join([BODY[0], sentence, "A storm tore off several planks in May. Islanders were dismayed.", *BODY[1:]])
    assert kinds(standard, text).label[1] == caption
    assert not caption or standard.rank(text)[-1].text == sentence


@pytest.mark.parametrize(
    ("sentence", "notice"),
    [
        ("This email is intended only for the person to whom it is addressed.", True),
        ("If you have received this message in error, please delete it.", True),
        ("We use cookies to count the visitors to this site.", True),
        ("Click here to read the council's whole report.", True),
        ("To unsubscribe from this list, reply to the clerk.", True),
        ("Keywords: ferries, piers, and how timber rots in sea water.", True),
        ("The drug is intended only for adults with severe asthma.", False),
        ("The ruling says that a site uses cookies lawfully only with consent.", False),
        ("Few readers click here, the study found.", False),
        ("Copyright law gives authors seventy years.", False),
        ("The library has an ISBN for each of its books.", False),
        ("The code is licensed under terms that forbid its sale.", False),
        ("Thanks to the grant, the pier will open again in the spring.", False),
        ("Read more slowly when the text is hard.", False),
        (">50% of the patients recovered within a week.", False),
    ],
)
def test_a_notice_is_known_by_how_it_begins(standard, sentence, notice):
    assert kinds(standard, " ".join([BODY[0], sentence, BODY[1]])).furniture[1] == notice


@pytest.mark.parametrize(
    ("text", "role", "words"),
    [
        ("LEEDS, England (Wire) -- Rain fell.", "aside", "LEEDS England Wire"),
        ("(Wire) -- Rain fell.", "aside", "Wire"),
        ("NASA will launch the probe in May - a month late.", "aside", ""),
        ("We closed the pier (built in 1900) for you.", "aside", "We built in 1900 you"),
        (
            "The pier is unsafe, a council spokesman said on Monday.",
            "attribution",
            "a council spokesman said on Monday",
        ),
        ("The pier is unsafe, according to divers.", "attribution", "according to divers"),
        ("Divers suspect that the pier is unsafe.", "attribution", ""),
    ],
)
def test_words_that_a_summary_drops(standard, text, role, words):
    analysis = standard.parse(Document("", text))
    marked = getattr(roles_of(analysis), role)
    found = [
        text[start:end] for start, end in zip(analysis.tokens.start[marked], analysis.tokens.end[marked], strict=True)
    ]
    assert [word for word in found if word.isalnum()] == words.split()


def test_what_is_said_again_in_other_words_is_wanted_more(standard):
    text = " ".join([*BODY, "The harbour's stores will see their business fall."])

    def wanted(echo):
        analysis = standard.but(echo=echo).score(standard.network(standard.embed(standard.parse(Document("", text)))))
        counts = expected_counts(analysis, analysis.priors)
        return counts.expected[counts.term[counts.sentence == 3][0]]  # "Shops"

    assert wanted(2) > wanted(0)


@given(st.lists(st.lists(st.integers(0, 5), max_size=8), min_size=1, max_size=6), st.randoms())
def test_gains_are_the_growth_in_expected_overlap(sentences, random):
    expected = np.array([random.uniform(0, 4) for _ in range(6)])
    uses = np.array([(place, term) for place, own in enumerate(sentences) for term in own], int).reshape(-1, 2)
    gains, said = Gains(uses[:, 0], uses[:, 1], expected, len(sentences)), []

    def overlap(terms):
        counts = np.arange(60)[:, None]
        return (np.minimum(counts, np.bincount(terms, minlength=6)) * poisson.pmf(counts, expected)).sum()

    for chosen in random.sample(range(len(sentences)), len(sentences)):
        assert gains.values == pytest.approx([overlap(said + own) - overlap(said) for own in sentences], abs=1e-4)
        gains.spend(chosen)
        said += sentences[chosen]


def test_a_reference_list_ranks_last(standard):
    entry = "Harbour Board (2019). Why the town council closed the ferry pier and how boats use the quay."
    assert {s.text for s in standard.rank("\n\n".join([*BODY, "References", entry])).top(5)} == set(BODY)


def test_a_near_repeat_waits(standard):
    again = "After divers found rot in its legs, the town council voted to close the old ferry pier."
    assert len({s.text for s in standard.rank(" ".join([*BODY, again])).top(5)} & {BODY[0], again}) == 1


def test_in_a_mail_the_message_comes_first(standard):
    assert [sentence.text[:8] for sentence in standard.rank(MAIL).top(2, order="document")] == ["I booked", "Can you "]


def test_sentences_that_need_their_neighbours(standard):
    text = 'The pier closed. However, boats call. It was old. Who pays? "Nobody knows. Money is short," a clerk said.'
    text += "\nThe plan has two parts:\n- the council borrows the money"
    found = kinds(standard, text)
    assert (found.leaning | found.question | found.unfinished).tolist() == [False] + [True] * 7


def test_position_is_trusted_in_a_report_and_not_in_a_conversation(standard):
    report, mail = (kinds(standard, text) for text in (" ".join(BODY), MAIL))
    assert positional_trust(report, np.zeros(len(report.label), int))[0] == 1
    assert positional_trust(mail, np.zeros(len(mail.label), int))[0] == 0


def test_a_stated_structure_moves_the_weight(standard, article):
    def mean_place(structure):
        return sum(s.index * s.score for s in standard.but(structure=structure).rank(article))

    assert mean_place("inverted-pyramid") + 2 < mean_place("rectangle") < mean_place("pyramid") - 2


def test_gamma_sets_the_weight_of_the_start_under_the_automatic_structure(standard, article):
    embedded = standard.network(standard.prepare(article).analysis)
    steep, usual, flat = (standard.but(gamma=gamma).score(embedded).priors.location for gamma in (25, 5, 1))
    assert steep[1] / steep[-1] == pytest.approx((usual[1] / usual[-1]) ** 2)
    assert usual[1] > usual[-1] and flat[1] == flat[-1]
    assert str(standard.but(gamma=0.1).rank(article).top(3)) != str(standard.rank(article).top(3))


@pytest.mark.parametrize(("query", "word"), [("Will wildlife be harmed?", "seals"), ("What will it cost?", "euros")])
def test_a_question_chooses_its_answer(standard, article, query, word):
    assert word not in str(standard.rank(article).top(2))
    assert word in str(standard.rank(article, query=query).top(2))


def test_merging_chooses_a_repeated_fact_once(standard):
    leads = [
        BODY[0],
        "Divers found rot in the legs of the old ferry pier, and the town council voted to close it.",
        "The old ferry pier will close, the town council voted, after rot was found in its legs by divers.",
    ]
    texts = [f"{lead} {rest}" for lead, rest in zip(leads, BODY[1:], strict=False)]
    ranking = standard.rank_merged([Document(f"source-{place}", text) for place, text in enumerate(texts)])
    assert len({sentence.text for sentence in ranking.top(4)} & set(leads)) == 1
    assert all(texts[int(s.source[-1])][s.start : s.end] == s.text for s in ranking)


def test_when_merging_position_counts_within_each_document(standard):
    forth, back = ({s.text: s.score for s in standard.rank_merged([" ".join(BODY), OTHER][::step])} for step in (1, -1))
    assert forth == pytest.approx(back, rel=1e-3)
