"""The inputs of tests/faults, through the command line. Its README says what each expectation means."""

import json
import re
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[1] / "faults"
EXPECTED = {case["file"]: case["expect"] for case in json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))}
LANGUAGES = {"es": "Spanish", "ru": "Russian", "zh": "Chinese"}


def test_every_file_has_its_case():
    assert {path.name for path in FOLDER.glob("[!.]*")} == {*EXPECTED, "README.md", "cases.json"}


@pytest.mark.parametrize("name", EXPECTED)
def test_fault(cli, name):
    expect, result = EXPECTED[name], cli("rank", FOLDER / name, "--format", "jsonl")
    records = [json.loads(line) for line in result.out.splitlines()]
    record = records[0]
    if "ids" in expect:
        assert [record["id"] for record in records if record["sentences"]] == expect["ids"]
    elif "refused" in expect or ("or_refused" in expect and record.get("code") == "unreadable"):
        assert result.status == 1
        assert re.search(expect.get("refused") or expect["or_refused"], record["error"])
    elif "language" in expect and record.get("code") == "unsupported-language":
        assert LANGUAGES[expect["language"]] in record["error"]
    else:
        assert result.status == 0, result.err
        assert record["language"] == expect.get("language", "en")
        check_text(sorted(record["sentences"], key=lambda sentence: sentence["index"]), expect)
        ranked = [sentence["text"] for sentence in sorted(record["sentences"], key=lambda sentence: sentence["rank"])]
        assert not [text for text in expect.get("not_in_top_3", []) if text in " ".join(ranked[:3])]
        assert set(expect.get("not_last", [])) <= set(ranked[:-2])


def check_text(sentences, expect):
    units = [sentence["text"] for sentence in sentences]
    if "sentences" in expect:
        needed = [unit for unit in units if unit not in expect.get("optional_units", [])]
        assert needed in (expect["sentences"], expect.get("cleaned_alternative"))
    if "speakers" in expect:
        assert [sentence.get("speaker") for sentence in sentences] == expect["speakers"]
    assert not [text for text in expect.get("present", []) if text not in " ".join(units)]
    assert not [text for text in expect.get("absent", []) if text in " ".join(units)]
