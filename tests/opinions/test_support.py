import csv
from pathlib import Path

import pytest

from cnatar.opinions import selection
from cnatar.opinions.consensus import Consensus
from cnatar.opinions.selection import Candidate
from cnatar.opinions.support import Sources, load_judge
from cnatar.opinions.text import passages
from cnatar.settings import Runtime

REVIEWS = [
    "The screen is gorgeous but the battery is terrible. It is light.",
    "It is light and sturdy.",
    "It is not loud. Love this phone.",
]


def test_the_judge_is_right_on_nine_in_ten_model_labelled_pairs():
    rows = list(csv.DictReader(Path(__file__).with_name("support_pairs.tsv").read_text().splitlines(), delimiter="\t"))
    verdicts = load_judge(Runtime()).supports([(row["review"], row["claim"]) for row in rows])
    wrong = [row for row, verdict in zip(rows, verdicts, strict=True) if verdict != (row["supported"] == "yes")]
    assert len(rows) == 50 and len(wrong) <= 5, wrong


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("It is light.", ["It is light."]),
        ("The batteries are terrible.", ["The screen is gorgeous but the battery is terrible."]),
        ("It is light and waterproof.", []),
        ("It is not sturdy.", []),
        ("It is.", []),
        ("The screen is terrible and the battery is gorgeous.", []),
        ("It is gorgeous.", []),
        ("The screen is sturdy.", []),
        ("This phone is sturdy.", ["It is light and sturdy.", "Love this phone."]),
    ],
)
def test_evidence_has_every_content_word(claim, evidence):
    assert [passage.source for passage in Sources(passages(REVIEWS)).of(claim)] == evidence


def test_a_claim_in_the_reviews_words_is_chosen_only_if_it_follows_from_them():
    every = passages(REVIEWS)
    claims = ["The battery is gorgeous.", "The screen is terrible.", "It is loud.", "The battery is terrible."]
    candidates = [Candidate(claim, False, Sources(every).of(claim)) for claim in claims]
    assert all(candidate.evidence for candidate in candidates)
    chosen = selection.choose(candidates, Consensus(every, {}), load_judge(Runtime()).supports)
    assert [candidate.text for candidate in chosen] == ["The battery is terrible."]
