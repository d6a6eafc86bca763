"""The awkward inputs of tests/cases, through the command line."""

import json
import re
from pathlib import Path

import pytest

from cnatar import store
from cnatar.readers import decode

FOLDER = Path(__file__).parents[1] / "cases"
EXPECTED = {case["file"]: case["expect"] for case in json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))}
ENGLISH = [name for name, expect in EXPECTED.items() if expect.get("sentences") != [] and "language" not in expect]
SUMMARIES = [(name, summary) for name, expect in EXPECTED.items() for summary in expect.get("summaries", [])]


@pytest.fixture
def rank(cli):
    def call(name, *options, **streams):
        by_line = ["--sentence-per-line"] if "mode" in EXPECTED.get(name, {}) else []
        path = name if name == "-" else FOLDER / name
        result = cli("rank", path, "--format", "jsonl", *by_line, *options, **streams)
        return result, json.loads(result.out)

    return call


def texts(record):
    return [sentence["text"] for sentence in sorted(record["sentences"], key=lambda sentence: sentence["index"])]


def unmarked(units):
    return [re.sub(r"^([-*•]|\d+[.)]) ", "", unit) for unit in units]


@pytest.mark.parametrize("name", ENGLISH)
def test_sentences(rank, name):
    expect, (result, record) = EXPECTED[name], rank(name)
    source = decode((FOLDER / name).read_bytes())
    assert (result.status, result.err) == (0, "")
    units = [unit for unit in unmarked(texts(record)) if unit not in unmarked(expect.get("optional_units", []))]
    if "sentences" in expect:
        assert units == expect["sentences"]
    else:
        assert len(units) >= expect["min_sentences"]
        assert " ".join(units).split() == source.split()
    assert not [text for text in expect.get("absent", []) if text in " ".join(texts(record))]
    assert sorted(sentence["index"] for sentence in record["sentences"]) == list(range(record["sentence_count"]))
    if name.endswith(".txt"):
        assert all(" ".join(source[s["start"] : s["end"]].split()) == s["text"] for s in record["sentences"])


@pytest.mark.parametrize(("name", "summary"), SUMMARIES)
def test_summaries(rank, name, summary):
    if "ratio" in summary:
        length = ("--percent", summary["ratio"] * 100)
    else:
        length = ("-n", summary["sentences"]) if "sentences" in summary else ("--words", summary["words"])
    kept = texts(rank(name, *length)[1])
    if "count" in summary:
        assert len(set(kept) if summary.get("distinct") else kept) == summary["count"]
    else:
        assert len(kept) >= summary["min_count"]
        assert len(" ".join(kept).split()) <= summary["max_words"]


@pytest.mark.parametrize("name", ["empty.txt", "punctuation-only.txt"])
def test_no_text(cli, rank, name):
    message = f"cnatar: {FOLDER / name}: the document has no text\n"
    assert cli("rank", FOLDER / name) == (1, "", message)
    result, record = rank(name)
    assert (result.status, result.err, record["code"], record["sentences"]) == (1, message, "empty", [])


def test_identical_sentences_are_one_topic_with_the_first_on_top(rank):
    sentences = rank("all-identical.txt")[1]["sentences"]
    assert (sentences[0]["index"], {sentence["topic"] for sentence in sentences}) == (0, {0})


@pytest.mark.parametrize("name", ["utf8-bom-crlf.txt", "cp1252.txt", "utf16.txt", "page.html", "readme.md"])
def test_standard_input_gives_the_same(rank, name):
    assert rank("-", input=(FOLDER / name).read_bytes())[1] == rank(name)[1] | {"id": "-"}


def test_chinese_is_refused_by_name(rank, monkeypatch):
    monkeypatch.setattr(store, "find_pipeline", lambda language: None)
    result, record = rank("chinese.txt")
    assert (result.status, record["code"], result.err.count("\n")) == (1, "unsupported-language", 1)
    assert "Chinese" in result.err


def test_german_is_refused_until_its_models_are_fetched_and_then_ranked(cli, rank):
    if (first := rank("german.txt"))[0].status:
        assert first[1]["code"] == "unsupported-language"
        assert "German" in first[0].err
        assert cli(*re.search(r"`cnatar (.*?)`", first[0].err)[1].split()).status == 0
    record = rank("german.txt")[1]
    assert (record["language"], texts(record)) == ("de", EXPECTED["german.txt"]["sentences"])
