import csv
from pathlib import Path

import pytest

from cnatar.opinions.selection.support import Evidence, load_judge, premise
from cnatar.opinions.text import passages
from cnatar.settings import Runtime

REVIEWS = [
    "The screen is gorgeous but the battery is terrible. It is light.",
    "It is light and sturdy.",
    "It is not loud. Love this phone.",
]


def supported(claim, reviews):
    """The whole check: find the evidence, then judge it."""
    evidence = Evidence(passages(reviews)).of(claim)
    return bool(evidence) and load_judge(Runtime()).supports([(premise(evidence), claim)])[0]


@pytest.mark.parametrize("name", ["support_pairs.tsv", "support_pairs_2.tsv"])
def test_the_check_is_right_on_nine_in_ten_model_labelled_pairs(name):
    rows = list(csv.DictReader(Path(__file__).with_name(name).read_text().splitlines(), delimiter="\t"))
    others = ["Shipping took a week.", "My neighbour has one too. Five stars."]
    wrong = [row for row in rows if supported(row["claim"], [*others, row["review"]]) != (row["supported"] == "yes")]
    assert len(rows) == 50 and len(wrong) <= 5, wrong
    assert all(row["supported"] == "yes" for row in wrong), wrong


@pytest.mark.parametrize(
    "claim",
    [
        "It is light and waterproof.",
        "It is not sturdy.",
        "It is very light.",
        "It is.",
        "It is gorgeous.",
        "The screen is sturdy.",
        "The screen is terrible and the battery is gorgeous.",
    ],
)
def test_what_the_reviews_do_not_say_is_refused(claim):
    assert not supported(claim, REVIEWS)


@pytest.mark.parametrize(
    ("review", "backs"),
    [
        ("The box says that it is waterproof, yet it leaked.", False),
        ("It is supposed to be waterproof.", False),
        ("It is waterproof, as advertised.", True),
    ],
)
def test_the_sellers_word_backs_nothing(review, backs):
    assert supported("It is waterproof.", [review]) == backs


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("It is light.", ["It is light."]),
        ("The batteries are terrible.", ["The screen is gorgeous but the battery is terrible."]),
        ("The battery is awful.", ["The screen is gorgeous but the battery is terrible."]),
        ("It is sturdy and light.", ["It is light and sturdy."]),
        ("The charger is slow.", []),
        ("This phone is sturdy.", ["It is light and sturdy.", "Love this phone."]),
    ],
)
def test_evidence_is_the_sentence_with_most_of_the_words(claim, evidence):
    assert [passage.source for passage in Evidence(passages(REVIEWS)).of(claim)] == evidence


def test_a_claim_in_the_reviews_words_is_supported_only_if_it_follows_from_them():
    claims = ["The battery is gorgeous.", "The screen is terrible.", "It is loud.", "The battery is terrible."]
    assert all(Evidence(passages(REVIEWS)).of(claim) for claim in claims)
    assert [claim for claim in claims if supported(claim, REVIEWS)] == ["The battery is terrible."]
