import json

import pytest
from rouge_score.rouge_scorer import RougeScorer

pytestmark = pytest.mark.usefixtures("summarizer")
REFERENCE = "This kettle boils water fast and is quiet. It is easy to clean. The cord is too short."


@pytest.fixture
def gold(write, kettle):
    halves = {"a": kettle[:4], "b": kettle[4:]}
    return write("gold.jsonl", [{"id": id, "reviews": own, "references": [REFERENCE]} for id, own in halves.items()])


def results(cli, *arguments):
    report = json.loads(cli("evaluate", "--format", "json", "--dataset", *arguments).out)
    return {(row["system"], row["measure"]): row for row in report["results"]}


def test_a_set_of_reviews_is_scored_beside_its_baselines(cli, gold, kettle):
    rows = results(cli, gold)
    assert {system for system, _ in rows} == {"lead", "lexrank", "extractor", "paper", "consensus", "oracle"}
    leads = [" ".join(review.split(". ")[0] for review in own) for own in (kettle[:4], kettle[4:])]
    scorer = RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=True)
    for measure in scorer.rouge_types:
        wanted = sum(scorer.score(REFERENCE, lead)[measure].fmeasure for lead in leads) * 50
        assert rows["lead", measure]["value"] == pytest.approx(wanted, abs=1e-3)
        assert rows["oracle", measure]["value"] > wanted
    difference = rows["consensus", "rouge1"]["value"] - rows["extractor", "rouge1"]["value"]
    assert rows["consensus", "rouge1"]["delta"] == pytest.approx(difference, abs=1e-3)
    assert rows["paper", "generated"]["value"] == 100


def test_one_summary_for_everything_has_the_highest_self_bleu(cli, gold, write):
    same = write("same.jsonl", [{"id": id, "summary": REFERENCE} for id in "ab"])
    rows = results(cli, gold, "--predictions", f"same={same}", "--system", "lead")
    assert [rows["same", measure]["value"] for measure in ("rouge1", "selfbleu3", "selfbleu4")] == [100, 100, 100]
    assert rows["lead", "selfbleu4"]["value"] < rows["lead", "selfbleu3"]["value"] < 30


def test_a_record_without_references_is_named(cli, write):
    rows = [{"id": "a", "reviews": ["Good."], "references": "Good."}, {"id": "b", "reviews": ["Bad."]}]
    result = cli("evaluate", "--dataset", write("g.jsonl", rows), "--system", "lead")
    assert result.status == 1 and "1 scored, 1 skipped" in result.out and "Skipped b" in result.out


@pytest.mark.parametrize("options", [["--system", "pacsum"], ["-n", 3]])
def test_what_only_ranking_has_is_refused(cli, gold, options):
    result = cli("evaluate", "--dataset", gold, *options)
    assert (result.status, result.err.count("\n")) == (2, 1)
