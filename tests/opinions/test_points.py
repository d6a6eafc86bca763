import itertools
import json
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from bs4 import BeautifulSoup

from cnatar import encoders
from cnatar.opinions.selection import choice, groups
from cnatar.opinions.selection.meanings import CLAIMS
from cnatar.settings import Runtime

FAST = ["It boils fast.", "Really quick to boil.", "The water boils very quickly."]
CORD = ["The cord is too short.", "I wish the cord were longer.", "The power cable is not long enough."]
LEAK = ["It leaks.", "Water leaks from the base."]


def counts(summary, *kinds):
    """The sentiment and support of each printed point of each kind."""
    return [[(one.sentiment, one.support) for one in summary.sentences if one.text in kind] for kind in kinds]


@pytest.fixture
def export(write):
    rows = [(text, 5) for text in FAST * 4] + [
        (f"I paid <i>by</i> card. {text} It came on Monday.", 2) for text in CORD
    ]
    return write("r.csv", "item,text,stars\n" + "".join(f"k,{text},{stars}\n" for text, stars in rows))


def test_a_point_is_printed_once_and_counts_each_review_once(summarizer):
    reviews = [*FAST * 30, " ".join(FAST), *CORD * 2, *LEAK, "It came on Monday.", "It came on Monday.", ""]
    summary = summarizer.summarize(reviews)
    assert counts(summary, FAST, CORD, LEAK) == [[("positive", 91)], [("negative", 6)], [("negative", 2)]]
    assert (len(summary.sentences), summary.review_count) == (3, 102)
    assert all(len({source.review for source in one.evidence}) == one.support for one in summary.sentences)


@pytest.mark.parametrize(
    ("one", "other", "sentiments"),
    [
        (["The suction is strong.", "Great suction."], ["The suction is weak.", "Poor suction."], "positive negative"),
        (["It is too big.", "Much too big."], ["It is too small.", "Much too small."], "negative negative"),
        (
            ["The room was clean.", "Very clean room."],
            ["The room was spacious.", "Very spacious room."],
            "positive " * 2,
        ),
    ],
)
def test_opposite_or_different_points_on_one_subject_stay_apart(summarizer, one, other, sentiments):
    first, second = sentiments.split()
    assert counts(summarizer.summarize(one * 4 + other * 3), one, other) == [[(first, 8)], [(second, 6)]]


def test_points_that_share_only_a_word_stay_apart(summarizer, kettle):
    easy = [one.support for one in summarizer.summarize(kettle).sentences if "easy" in one.text]
    assert easy == [2, 2]


def test_a_rare_complaint_is_not_crowded_out_and_a_verdict_leads_its_side(summarizer):
    reviews = [*FAST * 9, *["It is easy to clean."] * 20, "I love it!", "Excellent product.", *LEAK]
    assert [one.sentiment for one in summarizer.summarize(reviews, sentences=2).sentences] == ["positive", "negative"]
    assert [(one.label, one.support) for one in summarizer.summarize(reviews).sentences] == [
        ("1", 2), ("1.1", 27), ("1.2", 20), ("2", 2)
    ]  # fmt: skip


@pytest.mark.parametrize("method", ["consensus", "verbatim"])
def test_a_first_impression_is_not_quoted_as_praise(summarizer, method):
    reviews = [
        "Initially, this speaker worked very well. Over time, it stopped responding.",
        "This speaker worked very well. Then it died.",
        "I hoped this speaker would work very well. It does not connect.",
    ]
    assert "well" not in type(summarizer).load(method=method).summarize(reviews).text


@pytest.mark.parametrize(
    ("review", "sentiment"),
    [("Now it won't charge.", "negative"), ("It does not leak.", "positive"), ("No problems so far.", "positive")],
)
def test_a_denial_is_a_complaint_unless_it_denies_a_fault(summarizer, review, sentiment):
    assert [one.sentiment for one in summarizer.summarize([review]).sentences] == [sentiment]


def test_the_slow_encoder_reads_only_part_of_a_large_item_and_the_count_is_whole(summarizer, monkeypatch):
    things = ["hat", "book", "lamp", "coat", "chair", "clock", "rug", "desk", "plant", "scarf"]
    asides = [
        f"My {who} has a {thing} from {year}."
        for who in ("aunt", "son")
        for thing in things
        for year in range(1990, 1996)
    ]
    cords = [
        f"{one} cord is {degree} short." for one in ("The", "Its", "The power") for degree in ("too", "far too", "very")
    ]
    monkeypatch.setattr(groups, "WORDS", 100)
    read, sentences = [], (encoder := encoders.load(CLAIMS, Runtime())).sentences
    monkeypatch.setattr(encoder, "sentences", lambda texts: read.extend(texts) or sentences(texts))
    assert counts(summarizer.summarize(asides + cords), cords) == [[("negative", 9)]]
    assert len(set(read) & set(asides)) < len(asides) and set(cords) <= set(read)


def test_praise_that_gives_no_shared_reason_is_one_verdict(summarizer):
    reviews = [
        "This phone is great.",
        "I love this phone.",
        "A great phone for texting.",
        "A good starter phone.",
        "A nice basic phone.",
    ]
    (verdict,) = summarizer.summarize(reviews * 3).sentences
    assert verdict.support == pytest.approx(15, rel=0.25)


def test_a_loose_paraphrase_is_counted_where_nothing_else_is_near(summarizer):
    warm = ["It keeps me warm.", "Very warm jacket.", "Nice and warm in winter.", "I stay toasty in it."]
    assert counts(summarizer.summarize([*warm * 4, *LEAK * 3]), warm) == [[("positive", 16)]]


def test_two_lone_remarks_are_not_counted_as_one(summarizer, kettle):
    complaints = [one for one in summarizer.summarize(kettle).sentences if one.sentiment == "negative"]
    assert [one.support for one in complaints if "cord" not in one.text] in ([1], [1, 1])


def test_of_lone_complaints_that_of_an_unhappy_reviewer_is_printed(summarizer):
    happy, unhappy = "I love it. It boils fast. {}", "I hate it. It is junk. {}"
    for first, second in itertools.permutations(["The lid is stiff.", "The spout is rusty."]):
        reviews = [*FAST * 5, happy.format(first), unhappy.format(second)]
        points = summarizer.summarize(reviews, sentences=2).sentences
        assert [one.evidence[0].review for one in points if one.sentiment == "negative"] == [16]


@pytest.mark.parametrize(("support", "is_clear"), [(2, False), (10, True)])
def test_a_happy_mood_tells_only_against_a_complaint_that_few_make(support, is_clear):
    complaint = SimpleNamespace(tone=-0.9, mood=0.6, support=support)
    assert (choice._weight(complaint) > choice.CLEAR) == is_clear


@pytest.mark.parametrize(("together", "points"), [(0, 1), (5, 2)])
def test_doubtful_wordings_are_two_points_if_reviews_have_both(together, points):
    likeness, met = np.full((2, 2), groups.SAME), np.array([[10.0, together], [together, 10.0]])
    assert len(set(groups._linked(likeness, met, expected=np.full((2, 2), 2.0)))) == points


def test_reviews_that_assert_nothing_are_quoted_whole(summarizer):
    (only,) = summarizer.summarize(["I hoped it would be quiet."]).sentences
    assert (only.text, only.support) == ("I hoped it would be quiet.", None)


def test_the_text_shows_counts_and_stars(cli, summarizer, export):
    line = cli("opinions", "summarize", export, "-n", 2).out
    assert line.startswith("k\t") and " (12 of 15) 5.0★ " in line and line.endswith("short. (3 of 15) 2.0★\n")
    assert cli("opinions", "summarize", export, "--tree").out.splitlines()[1::2] == ["Likes:", "Dislikes:"]


@pytest.mark.parametrize("method", ["consensus", "verbatim", "paper"])
def test_lengths(summarize, kettle, method):
    def record(*options):
        return json.loads(summarize({"k": kettle}, "--format", "jsonl", "--method", method, *options).out)

    assert len(record("-n", 2)["sentences"]) == 2 and 8 < len(record("--words", 20)["summary"].split()) <= 20


def test_a_query_keeps_to_its_aspect(cli, summarizer, export):
    record = json.loads(cli("opinions", "summarize", export, "--query", "cable", "--format", "jsonl").out)
    assert [(one["text"], one["support"], one["stars"]) for one in record["sentences"]] == [(CORD[0], 3, 2)]
    assert (record["query"], record["review_count"]) == ("cable", 15)
    assert cli("opinions", "summarize", export, "--query", "parking") == (
        0, "k\t\n", "cnatar: k: found no point on 'parking'\n"
    )  # fmt: skip
    assert cli("opinions", "summarize", export, "--query", "cable", "--method", "verbatim").status == 2


def test_the_page_sets_likes_beside_dislikes_and_opens_to_whole_reviews(cli, summarizer, export):
    page = BeautifulSoup(cli("opinions", "summarize", export, "--format", "html").out, "html.parser")
    assert [bar["style"] for bar in page.select(".bar > span")] == ["width: 100.0%", "width: 25.0%"]
    assert len(page.select(".positive blockquote")) == 12
    first = page.select_one(".negative blockquote")
    assert (first.text, first.mark.text) == (f"Review 13 · 2 ★ I paid by card. {CORD[0]} It came on Monday.", CORD[0])


def test_the_page_keeps_text_as_text(summarize):
    review = "Use &lt;script&gt;alert(1)&lt;/script&gt; <img src=x>. It is great. <svg onload=x>"
    page = BeautifulSoup(summarize({"<i>x": [review], "y": []}, "--format", "html").out, "html.parser")
    assert not page.select("script, img, i, svg") and page.h2.text == "<i>x"
    assert "<script>alert(1)</script>" in page.blockquote.text and "no review" in page.select_one(".error").text


def test_counting_reads_neither_torch_nor_the_research_weights(summarizer):
    code = (
        "import sys; from cnatar.opinions.summarizer import Summarizer; Summarizer.load().summarize(['It is great.']);"
        "print([name for name in ('torch', 'cnatar.opinions.recursum.model_file') if name in sys.modules])"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"
