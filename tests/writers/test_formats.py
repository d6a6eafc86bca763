import csv
import io
import json
import unicodedata
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnatar import Document, Failure, RankedSentence, Ranking
from cnatar.tokens import token_counter
from cnatar.types.ranking import Length
from cnatar.writers import Style, Writer

AWKWARD = st.text(st.sampled_from("a \"'=+-@\t\n\r\\\x1b\x07\x9b\x7f\u202e\udcff[]é"), min_size=1)


def ranking(id, *texts, **fields):
    sentences = [RankedSentence(n + 1, n, text, n, n + len(text), 0, 0.5, 0, **fields) for n, text in enumerate(texts)]
    return Ranking(id, "en", len(texts), sentences, [Document(id, "")], None)


def written(format, *results, **style):
    out = io.StringIO()
    writer = Writer(format, lambda data: out.write(data.decode()), style.get("with_query", False))
    for result in results:
        writer.add(Style(format, **style).piece(result))
    writer.finish()
    return out.getvalue()


@pytest.mark.parametrize("format", ["text", "table", "json", "jsonl", "tsv", "markdown", "html"])
@given(AWKWARD, AWKWARD)
def test_no_control_character_is_printed(format, id, text):
    result = replace(ranking(id, text, speaker=id, marker=id, section=(text,), keywords=(text,)), query=id)
    out = written(format, result, with_id=True, with_query=True)
    assert {c for c in out if unicodedata.category(c) in ("Cc", "Cs", "Cf")} <= {"\n", "\t"}


@given(AWKWARD, AWKWARD)
def test_json_is_exact(id, text):
    result = ranking(id, text)
    assert json.loads(written("jsonl", result)) == result.to_dict()


@given(AWKWARD, AWKWARD)
def test_a_spreadsheet_sees_eight_cells_and_no_formula(id, text):
    _, row = csv.reader(io.StringIO(written("tsv", ranking(id, text))), dialect="excel-tab")
    assert len(row) == 8
    assert not [cell for cell in row if cell != "-" and cell.lstrip().startswith(tuple("=+-@"))]


def test_tsv():
    assert written("tsv", ranking("-", 'Say "hi".', "=1+1"), Failure("b", "empty", "no text")).splitlines() == [
        "id\trank\tindex\tscore\ttopic\tstart\tend\ttext",
        '-\t1\t0\t0.5\t0\t0\t9\tSay "hi".',
        "-\t2\t1\t0.5\t0\t1\t5\t'=1+1",
    ]


@pytest.mark.parametrize("count", [0, 1, 3])
def test_json_is_an_array_of_any_length(count):
    results = [ranking(str(number), "Text.") for number in range(count)]
    assert json.loads(written("json", *results)) == [result.to_dict() for result in results]


def test_a_table_shows_where_a_sentence_is_and_takes_no_markup():
    lines = written("table", ranking("a.pdf", "[bold]Text[/] :smile:", page=7, time=3725.5)).splitlines()
    assert [line.split() for line in lines] == [
        ["rank", "index", "score", "topic", "from", "sentence"],
        ["1", "0", "0.500", "0", "p.", "7", "1:02:05", "[bold]Text[/]", ":smile:"],
    ]


@pytest.mark.parametrize("number", [float("inf"), float("-inf"), float("nan")])
def test_json_has_no_infinity(number):
    result = ranking("a", "Not NaN.")
    result = replace(result, documents=[Document("a", "", meta={"size": [number, 1.5]})])
    record = json.loads(written("jsonl", result, keep_fields=("size",)), parse_constant=pytest.fail)
    assert (record["meta"], record["sentences"][0]["text"]) == ({"size": [None, 1.5]}, "Not NaN.")


@pytest.mark.parametrize(
    ("format", "expected"),
    [("text", "Orla Venn: 7.2 Pay."), ("table", "Orla Venn 7.2 Pay."), ("markdown", "**Orla Venn: 7.2** Pay.")],
)
def test_a_sentence_comes_with_its_speaker_and_number(format, expected):
    assert " ".join(written(format, ranking("a", "Pay.", speaker="Orla Venn", marker="7.2")).split()).endswith(expected)


def test_code_keeps_its_lines():
    code = ranking("a", "if up:\n\tsail()", kind="code")
    assert written("text", code, with_id=True) == "a\tif up:\na\t\tsail()\n"
    assert written("markdown", code) == "```\nif up:\n\tsail()\n```\n"
    assert [line.split()[-1] for line in written("table", code).splitlines() if line] == ["sentence", "up:", "sail()"]


@pytest.mark.parametrize("format", ["text", "table", "json", "jsonl", "tsv", "markdown"])
def test_several_questions_are_told_apart(format):
    answers = [replace(ranking("a", text), query=query) for query, text in [("Who?", "Orla."), ("When?", "Monday.")]]
    out = written(format, answers, with_query=True)
    assert max(out.index("Who?"), out.index("Orla.")) < min(out.index("When?"), out.index("Monday."))
    if format == "tsv":
        assert [row["query"] for row in csv.DictReader(io.StringIO(out), dialect="excel-tab")] == ["Who?", "When?"]


@pytest.fixture(scope="module")
def minutes(standard, article):
    """A ranking whose sentences have much printed around them."""
    result = standard.rank(article, query="What will it cost?")
    labelled = [
        replace(s, speaker=f"Councillor {s.paragraph % 3}", marker=f"({s.paragraph})", section=(f"Item {s.paragraph}",))
        for s in result
    ]
    return replace(result, sentences=labelled)


@pytest.mark.parametrize("format", ["text", "markdown"])
@given(tokens=st.integers(0, 400), labels=st.booleans())
def test_all_that_is_printed_fits_the_tokens(minutes, format, tokens, labels):
    out = written(format, minutes, length=Length(tokens=tokens), with_id=labels, with_query=labels)
    assert token_counter()(out) <= tokens if out else tokens < 120
