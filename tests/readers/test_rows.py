import csv
import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnatar import Document
from cnatar.readers import columns

ROWS = [("a", 'The café said "no", twice; then left.\nA second line.'), ("b", "Plain – but dear at €4.")]


def table(rows=ROWS, header=("id", "text"), **dialect):
    csv.writer(out := io.StringIO(), **{"lineterminator": "\n"} | dialect).writerows([header, *rows])
    return out.getvalue()


def found(results):
    return [(result.id, result.text if isinstance(result, Document) else result.code) for result in results]


JSONL = "".join(json.dumps({"id": id, "text": text}, ensure_ascii=False) + "\n" for id, text in ROWS)
SAVED = {
    "csv": table(),
    "semicolons": table(delimiter=";"),
    "tabs": table(delimiter="\t"),
    "pipes": table(delimiter="|"),
    "all quoted": table(quoting=csv.QUOTE_ALL),
    "letter case": table(header=("ID", " Text ")),
    "title": "Survey, 2024\n\n" + table(),
    "title called text": "Text\n" + table(),
    "sep line": "sep=;\n" + table(delimiter=";"),
    "empty rows": "\n,\n" + table([("", ""), ROWS[0], (), ROWS[1], ("", " ")]),
    "empty columns": table([("", *row, "") for row in ROWS], ("", "id", "text", "")),
    "two files joined": table(ROWS[:1]) + table(ROWS[1:]),
    "jsonl": JSONL,
    "jsonl in capitals": "\n" + JSONL.replace('"text"', '"TEXT"').replace('"id"', '"Id"') + "\n \n",
    "json array": json.dumps([{"id": id, "text": text} for id, text in ROWS], indent=2),
}


@pytest.mark.parametrize("form", SAVED)
def test_however_it_was_saved(read, form):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
        for ending in ("\n", "\r\n", "\r"):
            data = SAVED[form].replace("\n", ending).encode(encoding)
            assert found(read(data, "ROWS.JSONL" if "json" in form else "rows.CSV")) == ROWS
            assert found(read(gzip.compress(data))) == ROWS


@given(st.lists(st.text('ab ,;"\t\n|é').map(lambda text: f"x{text}"), min_size=1), st.sampled_from(",;\t"))
def test_what_csv_writes_is_read_back(read, texts, delimiter):
    rows = [(str(number), text) for number, text in enumerate(texts)]
    assert found(read(table(rows, delimiter=delimiter), "rows.csv")) == rows


def test_a_table_copied_from_markdown(read):
    assert found(read(f"```csv\n{table()}```\n", "rows.csv")) == ROWS


def test_a_megabyte_cell_and_a_late_accent(read):
    rows = [("a", "word, " * 200_000), ("b", "café")]
    assert found(read(table(rows).encode("cp1252"), "rows.csv")) == rows


def test_a_missing_column_is_one_error_that_lists_them(read):
    (failure,) = read("Export\nkey;body;year\n1;Hello.;2020\n2;Bye.;2021\n", "rows.csv")
    assert "'key', 'body', 'year'" in failure.error
    assert found(read("key;Body text\n1;Hello.\n", "rows.csv", text_field="body_text", id_field="key")) == [
        ("1", "Hello.")
    ]


def test_a_broken_row_costs_that_row(read):
    assert found(read('id,text\n1,"never closed\n2,Fine.\n3,one, two\n4,Fine too.\n', "r.csv")) == [
        ("r.csv:1", "unreadable"),
        ("2", "Fine."),
        ("r.csv:3", "unreadable"),
        ("4", "Fine too."),
    ]
    results = read(
        '{"text": "cut\n[1]\n{"id": 7, "body": ""}\n{"text": 5}\n{"id": 0, "text": "Half \\ud83d"}', "r.jsonl"
    )
    assert [result[1] for result in found(results)] == ["unreadable"] * 4 + ["Half \ufffd"]
    assert (results[0].error.split(",")[0], results[2].id, results[4].id) == ("line 1", "7", "0")


def test_unquoted_cells_are_taken_as_they_are(read):
    assert found(read('id\ttext\n1\t"Stop," she said.\n2\tFine.\n', "r.tsv")) == [
        ("1", '"Stop," she said.'),
        ("2", "Fine."),
    ]
    assert found(read("text\nOne, two.\n", "r.csv")) == [("r.csv:1", "One, two.")]


def test_sentences_win_over_text(read):
    (document,) = read('{"text": "Ignored.", "sentences": ["A. B.", "C"], "year": 1}')
    assert (document.text, document.sentences, document.meta) == ("A. B.\nC", ((0, 5), (6, 7)), {"year": 1})


@pytest.mark.parametrize("rows", ["1,email,Late.\n2,text,Shut.\n", "a,email,late\nb,text,shut\n", "a,text,shut\n"])
def test_a_cell_that_spells_the_columns_name_is_no_header(read, rows):
    (failure,) = read("id,channel,message\n" + rows, "r.csv")
    assert "no column 'text' among 'id', 'channel', 'message'" in failure.error


def test_numbers_that_json_cannot_write_become_null(read):
    (document,) = read('{"text": "A.", "x": [NaN, -Infinity, 1e999, 1.5]}')
    assert document.meta == {"x": [None, None, None, 1.5]}


def test_many_stray_quotation_marks_cost_their_own_rows(read):
    results = read("id,text\n" + '1,a 5","x\n' * 300 + "2,Fine.\n", "r.csv")
    assert [text for _, text in found(results)] == ["unreadable"] * 300 + ["Fine."]


def test_a_short_row_takes_its_encoding_from_the_others(read):
    rows = [("1", "Да"), ("2", "Библиотека закрывается на ремонт со следующей недели.")]
    assert found(read(table(rows).encode("cp1251"), "r.csv")) == rows


def test_a_row_with_a_stray_byte_fails_alone(read):
    results = read("id,text\n1,It’s “dear” at ".encode() + b"\xa35.\n" + "2,Café.\n".encode(), "r.csv")
    assert found(results) == [("r.csv:1", "unreadable"), ("2", "Café.")]
    assert "line 2" in results[0].error


def test_columns_are_listed_whether_or_not_the_text_is_among_them():
    assert (
        columns(b"Export\nkey;body\n1;Hello.\n", "r.csv")
        == columns(b'{"key": 1, "body": ""}\n{"k', "-")
        == ["key", "body"]
    )
    assert columns(b"key, body and soul", "a.txt") == []
