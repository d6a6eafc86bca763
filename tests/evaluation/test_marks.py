"""Sets that are scored by characters: people's marks, and the evidence for questions."""

import json
from xml.etree import ElementTree

import pytest

from cnatar import Document, Ranker
from cnatar.evaluation.baselines import sumy_order
from cnatar.evaluation.bootstrap import interval
from cnatar.evaluation.cache import Cache
from cnatar.evaluation.case import Case
from cnatar.evaluation.examples import Example
from cnatar.evaluation.measures import References
from cnatar.types.ranking import Length

TEXT = "Owls hunt.  Fares\nrose. Ferries sail daily."  # 9, 10 and 17 characters besides white space.
MARKED = {"id": "marked", "text": TEXT, "marks": [[[0, 23]], [[12, 23]]]}
FARES, FERRIES = {"query": "Did fares rise?", "evidence": [[12, 23]]}, {"query": "A ferry?", "evidence": [[24, 43]]}
ASKED = {"id": "asked", "text": TEXT, "questions": [FARES, FERRIES, {"query": "Fares?", "evidence": [[0, 23]]}]}


def test_marks_worked_out_by_hand(evaluate, save):
    report = evaluate(save(MARKED), "-n", 1, systems=["lead", "oracle"])
    assert report["results"][0]["measure"] == "marks"
    assert report["scores"]["lead", "marks"] == pytest.approx((200 * 9 / (9 + 19) + 0) / 2, abs=1e-3)
    assert report["scores"]["oracle", "marks"] == pytest.approx((200 * 10 / (10 + 19) + 100) / 2, abs=1e-3)


def test_evidence_is_a_mean_over_questions(evaluate, save):
    report = evaluate(save(ASKED, ASKED | {"questions": [FERRIES]}), "-n", 1)
    assert (report["documents"], report["questions"], report["baselines"]["standard"]) == (2, 4, "bm25")
    assert report["scores"]["lead", "evidence"] == pytest.approx(100 * 9 / 19 / 4, abs=1e-3)
    for system in ("bm25", "cosine", "standard"):
        assert report["scores"][system, "evidence"] == pytest.approx((300 + 100 * 10 / 19) / 4, abs=1e-3)
    assert interval([0, 100], [3, 1]) == (25, 0, 100)


def test_questions_are_plotted_against_the_budget(cli, save, tmp_path):
    result = cli("evaluate", "--dataset", save(ASKED), "--system", "bm25", "--plot", tmp_path / "plot.svg")
    assert [line.split()[0] for line in result.out.splitlines() if "Evidence" in line] == [
        "50",
        "100",
        "200",
        "400",
        "800",
    ]
    assert ElementTree.parse(tmp_path / "plot.svg").getroot().tag.endswith("svg")


@pytest.mark.parametrize("record", [MARKED, ASKED])
def test_offsets_survive_an_export(cli, evaluate, save, tmp_path, record):
    cli("evaluate", "--dataset", save(record), "--export", exported := tmp_path / "export.jsonl")
    assert json.loads(exported.read_text())["sentences"][1] == "Fares rose."
    assert evaluate(exported, "-n", 2)["results"] == evaluate(save(record), "-n", 2)["results"]


def test_each_question_has_its_own_prediction(evaluate, save):
    mine = save(*({"id": "asked", "ranking": order} for order in ([1, 0], [2, 0], [0, 1])), name="mine")
    scores = evaluate(save(ASKED), "-n", 2, f"--predictions=mine={mine}", systems=["lead"])["scores"]
    assert scores["mine", "evidence"] == 100 > scores["lead", "evidence"]


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        (MARKED | {"marks": [[[0, 99]]]}, "from 0 to 43"),
        (MARKED | {"marks": [[0, 9]]}, "[start, end]"),
        (ASKED | {"questions": [{"query": "Why?"}]}, 'neither "evidence"'),
        (ASKED | {"questions": ["Why?"]}, 'no "query"'),
        (ASKED, "a record of questions, in a set of summaries"),
    ],
)
def test_a_bad_record_is_named(evaluate, save, record, reason):
    [skipped] = evaluate(save(MARKED, record), systems=["lead"], status=1)["skipped"]
    assert reason in skipped["reason"]


def test_other_languages_keep_their_letters():
    assert References(["Die Bären"], "de").rouge("Die Bühren", 1) == 50
    assert References(["l'e\u0301te\u0301"], "fr").rouge("L'été", 1) == 100
    assert (
        sumy_order("lex_rank", ["天气很好。", "渡轮开了。", "渡轮票价和猫头鹰。", "票价涨价。", "猫头鹰飞。"], "zh")[0]
        == 2
    )


def test_a_preset_that_cuts_speech_elsewhere_is_scored_on_its_own_sentences(standard, tmp_path):
    clauses = ["so we took the early boat to the island", "the wind rose off the point", "and my brother lost his hat"]
    document = Document("", " ".join(clauses * 8))
    case, ranking = Case(Example(document), standard, Cache(tmp_path)), Ranker.load("fast").rank(document.text)
    assert [sentence.text for sentence in ranking.percent(100, order="document")] != case.sentences
    assert case.of_ranking(ranking)(Length(sentences=2)).text == str(ranking.top(2, order="document"))
