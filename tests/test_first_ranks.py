"""The first ranks are read with nothing before them, so each must stand alone and say something new."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cnatar
from cnatar import Document

PARTS = ["valve", "gasket", "filter", "impeller", "bearing", "nozzle", "switch", "hose", "gauge", "clamp", "seal"]
CHORES = ["inspect", "grease", "replace", "tighten", "rinse", "label", "weigh", "paint", "polish", "test", "order"]
MONTHS = ["January", "April", "July", "October"]
GENERAL = "A Heron pump is a machine that lifts water from deep wells to the tanks of farms that have no mains supply."
DETAIL = "The result is copied into the buffer, and the pump controller clears the buffer for the pump."


def manual(chores):
    steps = [f"Owners {c} each {p} of a pump in {m}." for c, p, m in product(CHORES[:chores], PARTS, MONTHS[:2])]
    chapters = [f"## Chapter {n}\n\n{' '.join(steps[n::4])}" for n in range(4)]
    return "\n\n".join(["# Pumps", f"## Purpose and use\n\n{GENERAL}", *chapters, f"### Calls\n\n{DETAIL}"])


def clarities(ranker, text):
    analysis = ranker.score(ranker.network(ranker.prepare(Document("", text)).analysis))
    return {sentence.text: value for sentence, value in zip(analysis.sentences, analysis.priors.clarity, strict=True)}


@pytest.fixture(scope="module", params=["standard", "fast"])
def ranker(request):
    return cnatar.Ranker.load(request.param)


def test_in_a_long_text_a_detail_of_a_subsection_is_less_clear_than_an_opening(ranker):
    found = clarities(ranker, manual(8))
    assert found[GENERAL] > 0.9 and found[DETAIL] < 0.6


def test_a_short_text_and_talk_are_left_alone(ranker):
    talk = "\n".join(f"{'Orla' if n % 2 else 'Tam'}: It needs the {PARTS[n % 11]} by day {n}." for n in range(200))
    assert set(clarities(ranker, manual(1)).values()) == set(clarities(ranker, talk).values()) == {1}


def test_pointing_back_and_a_subject_taken_for_known_are_unclear(standard):
    plain, pointing, known = (
        f"{subject} keeps working through the winter on farms that lie high in the hills of the north."
        for subject in ("A Heron pump", "It", "The pump")
    )
    found = clarities(standard, manual(8).replace("## Chapter 1\n\n", f"## Chapter 1\n\n{pointing} {known} {plain} "))
    assert max(found[pointing], found[known]) < 0.6 * found[plain]


def test_an_unclear_sentence_waits_for_five_ranks_and_no_longer(standard, article):
    analysis = standard.cluster(standard.score(standard.network(standard.prepare(article).analysis)))
    best = standard.select(analysis).top(1)[0].index
    analysis.priors.clarity[best] = 1e-6
    assert 5 < next(sentence.rank for sentence in standard.select(analysis) if sentence.index == best) < 9


def test_a_rewording_waits(standard, article):
    said = "The island will get its own wind farm and battery, ending decades of costly diesel power."
    again = "Decades of expensive diesel electricity will end when the island gains turbines and storage of its own."
    text = f"{said} {again}\n\n{article.read_text()}"
    ranks = [
        max(sentence.rank for sentence in standard.but(clarity=weight).rank(text) if sentence.text in (said, again))
        for weight in (0, 1)
    ]
    assert ranks[0] <= 5 < ranks[1]


@given(st.floats(0, 10))
def test_under_any_weight_every_sentence_is_ranked_once_and_scores_fall(weight):
    ranking = list(cnatar.rank(manual(4), preset="fast", clarity=weight))
    assert sorted(sentence.index for sentence in ranking) == list(range(len(ranking)))
    assert [sentence.score for sentence in ranking] == sorted((sentence.score for sentence in ranking), reverse=True)
