import math

import pytest
import sacrebleu
from hypothesis import given, settings
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from cnatar.evaluation.measures import References, bleu, relative_utility

WORDS = ["the", "cat", "Cats", "sat", "running", "runs", "on", "mat.", "U.S.-led", "café", "3,000", "—", "\n"]
texts = st.lists(st.sampled_from(WORDS), max_size=40).map(" ".join)


def test_rouge_worked_out_by_hand():
    references = References(["the cats sat on the mat"])
    # Stems shared: the, cat, sat, of 4 and 6. Bigrams: "the cat" and "cat sat", of 3 and 5.
    assert references.rouge("The cat sat down.", 1) == pytest.approx(100 * 2 * 3 / (4 + 6))
    assert references.rouge("The cat sat down.", 2) == pytest.approx(100 * 2 * 2 / (3 + 5))


def test_rouge_is_the_mean_over_references():
    assert References(["red fox", "blue whale"]).rouge("red fox", 1) == 50


def test_summary_level_rouge_l_on_the_example_of_its_paper():
    # The union of w1 w2 and w1 w3 w5 is 4 of the reference's 5 words, in a summary of 10.
    score = References(["w1 w2 w3 w4 w5"]).rouge_lsum("w1 w2 w6 w7 w8\nw1 w3 w8 w9 w5")
    assert score == pytest.approx(100 * 2 * 4 / (5 + 10))


def test_only_whole_text_rouge_l_minds_the_order_of_sentences():
    references = References(["a b\nc d"])
    assert (references.rouge_lsum("c d\na b"), references.rouge_l("c d\na b")) == (100, 50)


def test_bleu_worked_out_by_hand():
    # "the" is clipped to 2: 3 of 4 words and 1 of 3 pairs match. The nearest reference has 5 words.
    penalty = math.exp(1 - 5 / 4)
    scores = References(["the cat is on the mat", "there is a cat here"]).bleu("the the the cat")
    assert scores == pytest.approx((100 * penalty * 3 / 4, 100 * penalty * math.sqrt(3 / 4 * 1 / 3)))


def test_relative_utility_worked_out_by_hand():
    assert relative_utility([0, 2], [10, 8, 2, 5], 2) == pytest.approx(100 * 12 / 18)
    assert relative_utility([0], [10, 8, 2, 5], 2) == pytest.approx(100 * 10 / 18)
    assert math.isnan(relative_utility([0], [0, 0], 1))


@pytest.mark.parametrize(("reference", "summary"), [("Паром снова ходит", "паром снова стоит"), ("渡轮停", "渡轮开")])
def test_other_scripts_are_not_scored_as_zero(reference, summary):
    assert References([reference]).rouge(summary, 1) == pytest.approx(100 * 2 / 3)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(texts, texts)
def test_rouge_matches_the_library(reference, summary):
    expected = RougeScorer(["rouge1", "rouge2", "rougeL", "rougeLsum"], use_stemmer=True).score(reference, summary)
    ours = References([reference])
    scores = [ours.rouge(summary, 1), ours.rouge(summary, 2), ours.rouge_l(summary), ours.rouge_lsum(summary)]
    assert scores == pytest.approx([100 * score.fmeasure for score in expected.values()])


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(texts.map(lambda text: f"a {text}"), min_size=1, max_size=3), texts)
def test_bleu_matches_the_library(references, summary):
    streams = [[reference] for reference in references]
    expected = [sacrebleu.BLEU(max_ngram_order=order).corpus_score([summary], streams).score for order in (1, 2)]
    assert References(references).bleu(summary) == pytest.approx(expected)
    assert bleu(summary, references, 2) == pytest.approx(expected[1])
