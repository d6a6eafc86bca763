import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnatar.evaluation.baselines import oracle, sumy_order
from cnatar.evaluation.case import Case
from cnatar.evaluation.datasets.jsonl import located
from cnatar.evaluation.examples import Example, cut
from cnatar.evaluation.peers import directed_centrality, nearest_to_centroids
from cnatar.evaluation.systems import NAMES, PAPER_ABLATIONS, Systems
from cnatar.settings import PRESETS
from cnatar.types.ranking import Length

JUDGED = {
    "sentences": ["red fox", "blue whale", "green frog", "grey owl"],
    "judges": [[9, 5, 1, 0], [8, 0, 3, 1], [2, 10, 0, 4]],
}
lines = st.lists(st.lists(st.sampled_from("abcde"), min_size=1, max_size=5).map(" ".join), min_size=1, max_size=6)


def test_judges_worked_out_by_hand(evaluate, save):
    # The judges' top sentences are 0, 0 and 1. The summed utilities are 19, 15, 4 and 5.
    systems = ["lead", "each-judge", "judges", "combined", "best-judge"]
    scores = evaluate(save(JUDGED), "--percent", 25, systems=systems)["scores"]
    assert scores["lead", "rouge1"] == scores["combined", "rouge1"] == pytest.approx(200 / 3, abs=1e-3)
    assert (scores["best-judge", "bleu2"], scores["combined", "utility"]) == (100, 100)
    assert [scores[f"judge-{number}", "rouge1"] for number in (1, 2, 3)] == [50, 50, 0]
    # Without judge 1 the utilities begin 10, 10; without judge 2, 11, 15; without judge 3, 17, 5.
    utilities = [100, 100 * 11 / 15, 100 * 5 / 17]
    assert [scores[f"judge-{number}", "utility"] for number in (1, 2, 3)] == pytest.approx(utilities, abs=1e-3)
    assert scores["judges", "utility"] == pytest.approx(np.mean(utilities), abs=1e-3)


def test_every_system_runs_under_a_budget_of_words(evaluate):
    systems = [name for name in NAMES if name not in ("large", "published")]
    scores = evaluate("sample", "--limit", 1, "--words", 60, systems=systems)["scores"]
    words = {system: value for (system, measure), value in scores.items() if measure == "words"}
    assert words.keys() == {*systems, "judge-1", "judge-2", "judge-3"} - {"each-judge"}
    assert all(20 < count <= 60 for count in words.values())
    assert scores["oracle", "rouge1"] > scores["random", "rouge1"]


def test_every_system_takes_a_document_of_one_sentence_or_of_stop_words(evaluate, save):
    dataset = save(
        {"text": "Ferries sail.", "references": "Ferries sail."},
        {"text": "It is. So it is.", "references": "It is. So it is."},
    )
    systems = ["standard", "cnr", "random", "oracle", "textrank", "lexrank", "pacsum", "bes", "ssr"]
    scores = evaluate(dataset, systems=systems)["scores"]
    assert [scores[system, "rouge1"] for system in systems] == [100] * len(systems)


def test_each_ablation_changes_one_setting_of_the_paper():
    whole, *variants = Systems("large").ablations("published")
    assert (whole.name, [variant.name for variant in variants]) == ("published", list(PAPER_ABLATIONS))
    assert [variant.signature.count("=") for variant in variants] == [1] * 7
    assert len({system.signature for system in [whole, *variants]}) == 8


def test_ablations_are_compared_with_what_they_vary(evaluate):
    report = evaluate("sample", "--limit", 2, "--ablations", systems=["lead"])
    assert report["baselines"] == {"published-small": "lead"} | dict.fromkeys(PAPER_ABLATIONS, "published-small")
    assert {row["system"] for row in report["results"] if row["delta"]} >= PAPER_ABLATIONS.keys()


@pytest.mark.parametrize("preset", [name for name in PRESETS if name != "published"])
def test_a_presets_own_ablations_differ_from_it(preset):
    systems = Systems().ablations(preset)
    assert len({system.signature for system in systems}) == len(systems) > 1


@pytest.mark.parametrize("method", ["lex_rank", "text_rank"])
def test_sumy_puts_the_central_sentence_first(method):
    sentences = ["Owls hunt.", "Ferries sail.", "Ferries, fares and owls.", "Fares rose.", "Nothing else happened."]
    order = sumy_order(method, sentences)
    assert (order[0], sorted(order)) == (2, [0, 1, 2, 3, 4])


def test_pacsum_worked_out_by_hand():
    # The cosines are 1, 0 and 0, so the threshold is 0.6 and the only edge weighs 0.4.
    assert directed_centrality(np.array([[1.0, 0], [0, 1], [1, 0]])) == pytest.approx([0.4, 0, -0.8])


def test_bes_takes_the_middle_of_each_cluster():
    assert sorted(nearest_to_centroids(np.array([[0.0], [1], [2], [50], [53], [56]]), 2)[:2]) == [1, 4]


@given(lines, lines, st.integers(1, 4))
def test_the_oracle_adds_the_best_sentence_at_each_step(sentences, references, count):
    case = Case(
        Example(located("id", "", sentences), tuple(references)), Systems(options={"language": "en"}).ranker(), None
    )
    before = oracle(case)(Length(sentences=count - 1)).chosen if count > 1 else []
    summary, rouge = oracle(case)(Length(sentences=count)), case.references(Length()).rouge
    steps = [{*before, index} for index in range(len(sentences)) if index not in before] or [before]
    best = max(rouge("\n".join(sentences[index] for index in step), 1) for step in steps)
    assert rouge(summary.text, 1) == pytest.approx(best)


@given(lines, st.integers(1, 12))
def test_a_budget_is_filled_and_never_exceeded(sentences, budget):
    chosen = cut(range(len(sentences)), sentences, Length(words=budget))
    left = budget - sum(len(sentences[index].split()) for index in chosen)
    assert left >= 0
    assert all(len(text.split()) > left for index, text in enumerate(sentences) if index not in chosen)
