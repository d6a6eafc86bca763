import json
from pathlib import Path

import pytest

import cnatar
from cnatar import languages, store
from cnatar.stages.embed.vectors import resolved

CASES = Path(__file__).parent / "cases"
GERMAN = (
    "Der Stadtrat hat am Montag beschlossen, die alte Brücke über den Fluss zu sperren. Das Wetter war schön. "
    "Die Brücke ist nach einem Gutachten nicht mehr sicher. "
    "Bis zum 3. Mai soll eine neue Brücke über den Fluss gebaut werden."
)


@pytest.mark.parametrize(
    "text",
    [
        "OK",
        "Sales rose.",
        "Q1 12 14 Q2 18 21 Q3 9 11 total 85",
        "Giovanni Rossi\nAlessandro Bianchi\nFrancesca Esposito\nGiuseppe Romano\nChiara Colombo\nLorenzo Ricci",
        "tagliatelle 12\nrisotto 14\ngnocchi 11\nbruschetta 6\ntiramisu 7\nprosciutto 9\nmozzarella 8\nfocaccia 4",
        "The sign said 出口, which means exit, so we followed it to the street.",
        "Control \x01 characters \x9f do no harm.",
    ],
)
def test_short_or_tabular_text_is_english(text):
    assert languages.detect(text) == "en"


@pytest.mark.parametrize(
    ("text", "name", "remedy"),
    [
        ((CASES / "chinese.txt").read_text("utf-8"), "Chinese", "models download --language zh"),
        (
            "Le conseil a décidé de fermer le vieux pont, car il ne sera pas réparé avant l'été.",
            "French",
            "--language fr",
        ),
        ("قرر المجلس إغلاق الجسر القديم لأنه لم يعد آمنا للسيارات.", "Arabic", "--preset fast"),
    ],
)
def test_a_language_without_models_is_refused_by_name(cli, monkeypatch, text, name, remedy):
    monkeypatch.setattr(store, "find_pipeline", lambda language: None)
    result = cli("rank", "--format", "jsonl", input=text)
    assert (result.status, json.loads(result.out)["code"]) == (1, "unsupported-language")
    assert name in result.err and remedy in result.err


def test_german(cli):
    assert cli("models", "download", "--language", "de").status == 0
    result = cli("rank", CASES / "german.txt", "--format", "jsonl", "--order", "document")
    (expected,) = (
        case["expect"] for case in json.loads((CASES / "cases.json").read_bytes()) if case["file"] == "german.txt"
    )
    record = json.loads(result.out)
    assert (record["language"], [sentence["text"] for sentence in record["sentences"]]) == ("de", expected["sentences"])
    ranking = cnatar.rank(GERMAN, preset="standard")
    assert (len(ranking), ranking[0].index, ranking[-1].text) == (4, 0, "Das Wetter war schön.")
    parsed = cnatar.Ranker.load("standard", language="de", coref=True).parse(
        cnatar.Document("", "Die Brücke ist alt. Sie wird gesperrt.")
    )
    assert resolved(parsed)[0][1] == "Brücke wird gesperrt."
    with pytest.raises(cnatar.DocumentError, match="de and en"):
        cnatar.Ranker.load("standard").rank_merged([GERMAN, "Rain fell."])


def test_every_row_is_whole():
    for code in languages.manifest()["languages"]:
        row = languages.row(code)
        assert {row.large.words, row.large.sentences, row.small.words} <= languages.manifest()["encoders"].keys()
        assert row.pipeline.startswith(f"{code}_")
