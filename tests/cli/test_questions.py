"""Several questions, a row's own, and the budgets that go with them."""

import json
from functools import partial

import pytest

from cnatar import Ranker
from cnatar.tokens import token_counter

pytestmark = pytest.mark.usefixtures("files")
TICKETS, BOAT = "How much do tickets cost?", "When does the second boat arrive?"


@pytest.fixture
def rank(cli):
    return partial(cli, "rank")


@pytest.fixture
def rows(files):
    def write(*fields):
        text = (files / "a.txt").read_text()
        lines = (json.dumps({"id": str(place), "text": text, **own}) + "\n" for place, own in enumerate(fields))
        (files / "asked.jsonl").write_text("".join(lines))
        return "asked.jsonl"

    return write


def asked(result):
    return [(r["id"], r.get("code") or r.get("query")) for r in map(json.loads, result.out.splitlines())]


@pytest.mark.parametrize("options", [["a.txt"], ["a.txt", "b.txt", "--merge"]])
def test_each_question_gets_the_record_that_it_would_get_alone_from_one_reading(rank, monkeypatch, options):
    run = partial(rank, *options, "--format", "jsonl")
    alone, passes, embed = run("--query", TICKETS).out + run("--query", BOAT).out, [], Ranker.embed_together
    monkeypatch.setattr(Ranker, "embed_together", lambda *given: passes.append(1) or embed(*given))
    assert run("--query", TICKETS, "--query", BOAT).out == alone
    assert len(passes) == sum(option.endswith(".txt") for option in options)


def test_a_named_field_holds_a_question_or_a_list_and_every_row_needs_it(rank, rows):
    path = rows({"ask": TICKETS}, {"Ask": [BOAT, TICKETS]}, {}, {"ask": "?"}, {"ask": [BOAT, 3]})
    result = rank(path, "--query-field", "ask", "--format", "jsonl")
    assert asked(result) == [("0", TICKETS), ("1", BOAT), ("1", TICKETS), *((id, "unreadable") for id in "234")]
    assert (result.status, result.err.count("'ask'")) == (1, 3)


def test_a_field_called_query_is_used_or_the_user_hears_that_it_is_not(rank, rows):
    run = partial(rank, rows({"query": TICKETS}, {"query": BOAT}, {"query": None}), "--format", "jsonl")
    assert asked(run()) == [("0", TICKETS), ("1", BOAT), ("2", None)]
    assert asked(run("--query-field", "")) == [(id, None) for id in "012"]
    assert run("--query", BOAT).err == "cnatar: the rows' field 'query' is not used with --query\n"
    assert run("--merge").err == "cnatar: the rows' field 'query' is not used with --merge\n"


def test_a_changed_question_redoes_only_its_row(rank, rows, files):
    run = partial(rank, "asked.jsonl", "--query-field", "query", "--format", "json")
    rows({"query": [TICKETS, BOAT]}, {"query": BOAT})
    run("--output-dir", "out")
    rows({"query": [TICKETS, BOAT]}, {"query": TICKETS})
    assert run("--output-dir", "out").err == "cnatar: 1 ranked, 1 already done\n"
    written = (files / "out" / "asked.jsonl.json").read_text()
    assert (written, len(json.loads(written))) == (run().out, 3)


@pytest.mark.parametrize("length", ["--words", "--tokens"])
def test_the_user_hears_when_no_sentence_fits(rank, length):
    assert rank("a.txt", length, 2) == (0, "", f"cnatar: a.txt: no sentence fits in {length} 2\n")
    assert rank("a.txt", length, 2, "-q") == (0, "", "")


@pytest.mark.parametrize("options", [[], ["-H"], ["--format", "markdown"], ["--query", "Who voted?"]])
def test_what_is_printed_fits_the_tokens(cli, article, options):
    for budget in (90, 250):
        assert budget / 2 < token_counter()(cli("summarize", article, "--tokens", budget, *options).out) <= budget


def test_a_length_applies_to_each_section(cli, files):
    (files / "c.md").write_text(
        "# Boats\n\nThe ferry is back. It was late.\n\n# Bread\n\nThe bakery was sold. Prices rose."
    )
    record = json.loads(cli("summarize", "c.md", "--per", "section", "-n", 1, "--format", "jsonl").out)
    assert [sentence["section"] for sentence in record["sentences"]] == [["Boats"], ["Bread"]]
    assert "no speakers were found" in cli("summarize", "c.md", "--per", "speaker").err
