import json
from xml.etree import ElementTree

import pytest

from cnatar.pipeline import Ranker
from cnatar.settings import PRESETS

FERRY = {
    "id": "ferry",
    "text": "Ferries sail daily. Fares rose. Owls hunt.",
    "references": ["Fares rose. Ferries sail."],
}
OWLS = {"id": "owls", "text": "Owls hunt mice. Mice hide.", "references": ["Owls hunt mice."]}


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_a_report_worked_out_by_hand(evaluate, save, tmp_path):
    each = tmp_path / "each.jsonl"
    report = evaluate(save(FERRY, OWLS), "-n", 2, "--per-document", each, systems=["lead", "oracle"])
    # Of 5 words and 4, 4 are shared, whatever the order of the sentences. Of 5 and 3, 3 are.
    ferry, owls = 100 * 8 / 9, 100 * 6 / 8
    first = {"system": "lead", "length": "2 sentences", "measure": "rouge1", "delta": None, "p": None}
    assert report["results"][0] == pytest.approx(
        first | {"value": (ferry + owls) / 2, "low": owls, "high": ferry}, abs=1e-3
    )
    assert report["scores"]["lead", "rougeL"] == report["scores"]["lead", "rouge1"]
    assert (report["documents"], report["skipped"], report["scores"]["lead", "words"]) == (2, [], 5)
    assert [(row["id"], row["rouge1"]) for row in read_lines(each) if row["system"] == "lead"] == [
        ("ferry", 88.8889),
        ("owls", 75),
    ]


def test_the_sample_runs_the_papers_protocol_and_says_what_it_is(cli, tmp_path):
    result = cli("evaluate", "--dataset", "sample", "--plot", tmp_path / "plot.svg")
    assert (result.status, result.err) == (0, "")
    assert "model-written and model-labelled" in result.out
    lengths = [line.split()[0] for line in result.out.splitlines() if "ROUGE-1" in line]
    assert lengths == ["5%", *(f"{percent}%" for percent in range(10, 100, 10))]
    assert [line.split()[0] for line in result.out.splitlines()[4:8]] == ["lead", "standard", "judges", "combined"]
    assert ElementTree.parse(tmp_path / "plot.svg").getroot().tag.endswith("svg")


def test_a_bad_document_is_named_and_counted_and_in_no_mean(evaluate, cli, save):
    dataset = save(
        {"id": "bare\x1b[2J", "text": "No reference."}, {"id": "dots", "text": "...", "references": "A."}, OWLS
    )
    report = evaluate(dataset, "-n", 1, status=1)
    assert [skipped["id"] for skipped in report["skipped"]] == ["bare\x1b[2J", "dots"]
    assert (report["documents"], report["scores"]["lead", "rouge1"]) == (1, 100)
    table = cli("evaluate", "--dataset", dataset, "--system", "lead").out
    assert "1 scored, 2 skipped" in table
    assert "Skipped bare\\x1b[2J: it has no reference" in table


def test_a_mean_over_fewer_documents_says_so(evaluate, save):
    judged = {"sentences": ["A fox.", "An owl."], "judges": [[1, 2]], "references": ["A fox."]}
    report = evaluate(save(judged, judged | {"judges": [[0, 0]]}, OWLS), "-n", 1, systems=["lead"])
    assert report["scores"]["lead", "utility"] == 50
    assert report["notes"] == ["Utility covers only 1 of 3 documents for lead."]


def test_the_signature_follows_the_data_and_the_settings(evaluate, save):
    runs = [(OWLS,), (OWLS,), (FERRY,), (OWLS, "--delta", 0.9)]
    signatures = [evaluate(save(record), *arguments)["signature"] for record, *arguments in runs]
    assert signatures[0] == signatures[1]
    assert len(set(signatures)) == 3
    assert "delta=0.9" in signatures[3]
    assert "|model:" in signatures[3]


def test_an_interrupted_run_resumes_and_no_document_is_encoded_twice(evaluate, cli, save, monkeypatch):
    records = [OWLS | {"id": name, "text": f"The {name} owl hunts. Mice hide."} for name in ("barn", "snowy", "tawny")]
    embed, calls = Ranker.embed, []

    def counted(self, analysis, *rest):
        calls.append(analysis.id)
        if len(calls) == 2:
            raise KeyboardInterrupt
        return embed(self, analysis, *rest)

    monkeypatch.setattr(Ranker, "embed", counted)
    assert cli("evaluate", "--dataset", save(*records)).status == 130
    evaluate(save(*records), systems=["standard", "pacsum", "ssr", "V-BERT", "V-WMD"])
    monkeypatch.setattr("cnatar.toolkit.Toolkit.parser", None)
    evaluate(save(*records), "--beta", 0.9, "--delta", 0.8, "--words", 5)
    assert calls == ["barn", "snowy", "snowy", "tawny"]


def test_systems_that_need_no_encoder_load_none(evaluate, save, monkeypatch):
    monkeypatch.setattr("cnatar.encoders.load", None)
    dataset = save(OWLS | {"text": "Little owls hunt beetles. Beetles hide."})
    assert evaluate(dataset, systems=["lead", "random", "oracle", "lexrank", "textrank"])["documents"] == 1


def test_an_exported_set_scores_as_the_original(evaluate, cli, tmp_path):
    result = cli("evaluate", "--dataset", "sample", "--export", tmp_path / "sample.jsonl")
    assert (result.status, result.out) == (0, "")
    assert "model-labelled" in result.err
    assert (
        evaluate(tmp_path / "sample.jsonl", "--percent", 30)["results"]
        == evaluate("sample", "--percent", 30)["results"]
    )


def test_a_set_can_be_exported_to_a_pipe(cli, save):
    record = json.loads(cli("evaluate", "--dataset", save(OWLS), "--export", "-").out)
    assert record == OWLS | {"sentences": ["Owls hunt mice.", "Mice hide."]}


def test_predictions_come_as_our_records_as_indices_or_as_text(evaluate, cli, save, tmp_path):
    cli("evaluate", "--dataset", save(FERRY, OWLS), "--export", exported := tmp_path / "export.jsonl")
    cli("rank", exported, "--order", "document", "--format", "jsonl", "-o", tmp_path / "ours")
    save({"id": "owls", "ranking": [0, 1]}, {"id": "ferry", "ranking": [0]}, name="indices")
    save(*({"id": row["id"], "summary": row["references"][0]} for row in read_lines(exported)), name="text")
    predictions = [f"--predictions={name}={tmp_path / name}" for name in ("ours", "indices", "text")]
    scores = evaluate(exported, "-n", 1, *predictions, systems=["lead", "standard"])["scores"]
    assert scores["ours", "rouge1"] == scores["standard", "rouge1"]
    assert scores["indices", "rouge1"] == scores["lead", "rouge1"] < scores["text", "rouge1"] == 100
    assert evaluate(exported, "--limit", 1, *predictions)["documents"] == 1


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([], "no prediction for 'owls'"),
        ([{"id": "owls", "ranking": [0]}, {"id": "bats", "ranking": [0]}], "unknown or repeated id, 'bats'"),
        ([{"id": "owls", "ranking": [0]}] * 2, "unknown or repeated id, 'owls'"),
        ([{"id": "owls", "ranking": [2]}], "indices from 0 to 1"),
        ([{"id": "owls", "ranking": [-1]}], "indices from 0 to 1"),
        ([{"id": "owls", "ranking": [0, 0]}], "twice"),
        ([{"id": "owls", "sentences": [{"rank": 1, "index": 0, "text": "Owls hunt"}]}], "another text for sentence 0"),
        ([{"id": "owls", "sentences": [], "code": "crashed", "error": "no"}], "an error record"),
        ([{"id": "owls"}], 'no "ranking"'),
    ],
)
def test_wrong_predictions_are_an_error(cli, save, records, message):
    result = cli("evaluate", "--dataset", save(OWLS), "--predictions", f"mine={save(*records, name='mine')}")
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert message in result.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--system", "leed"], "no system 'leed'; choose from"),
        (["--system", "judges"], "2 or more judges"),
        (["--baseline", "mine"], "no system 'mine'"),
        (["--predictions", "mine"], "NAME=FILE"),
        (["--predictions", "mine=absent"], "absent: cannot be read"),
        (["--plot", "plot.gif"], ".png"),
        (["--export", "set.jsonl"], "already an input"),
        (["--data", "."], "--data goes with"),
        (["-n", "1", "--words", "5"], "only one"),
    ],
)
def test_wrong_usage_is_one_line(cli, save, monkeypatch, arguments, message):
    monkeypatch.chdir(save(OWLS).parent)
    result = cli("evaluate", "--dataset", "set.jsonl", *arguments)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert message in result.err


@pytest.mark.parametrize(("arguments", "ours"), [([], {"published", "standard"}), (["--preset", "fast"], {"fast"})])
def test_the_papers_sets_score_its_method_unless_a_preset_is_given(evaluate, save, monkeypatch, arguments, ours):
    monkeypatch.setitem(PRESETS, "published", PRESETS["published"].but(encoders="small"))
    data = save({"id": "owls", "article": OWLS["text"], "highlights": "Owls hunt mice."})
    assert evaluate("cnndm", "--data", data, *arguments)["baselines"].keys() == ours
