import csv
import io
import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnatar import Document, Failure, RankedSentence, Ranking
from cnatar.writers import Style, Writer

AWKWARD = st.text(st.sampled_from("a \"'=+-@\t\n\r\\\x1b\x07\x9b\x7f\u202e\udcff[]é"), min_size=1)


def ranking(id, *texts, **fields):
    sentences = [RankedSentence(n + 1, n, text, 0, len(text), 0, 0.5, 0, **fields) for n, text in enumerate(texts)]
    return Ranking(id, "en", len(texts), sentences, [Document(id, "")], None)


def written(format, *results, **style):
    out = io.StringIO()
    writer = Writer(format, out.write)
    for result in results:
        writer.add(Style(format, **style).piece(result))
    writer.finish()
    return out.getvalue()


@pytest.mark.parametrize("format", ["text", "table", "json", "jsonl", "tsv"])
@given(AWKWARD, AWKWARD)
def test_no_control_character_is_printed(format, id, text):
    out = written(format, ranking(id, text), with_id=True)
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
        "-\t2\t1\t0.5\t0\t0\t4\t'=1+1",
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
