import csv
import gzip
import io

import pytest

from cnatar.errors import DocumentError
from cnatar.opinions.reading import Fields, Item, read_items

ROWS = [("A1", 'Très bon, "really".'), ("B2", "Too small.\nSent it back."), ("A1", ""), ("A1", "Works; no fuss.")]
ITEMS = [Item("A1", [ROWS[0][1], "", ROWS[3][1]]), Item("B2", [ROWS[1][1]])]


def table(header, delimiter=",", title=""):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([("Id", *header), *((n, *row) for n, row in enumerate(ROWS))])
    return title + file.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        (
            "amazon2018.json",
            [{"asin": i, "summary": "x", **({"reviewText": t} if t else {})} for i, t in ROWS],
            "utf-8",
        ),
        ("amazon2023.jsonl", [{"asin": "variant", "parent_asin": i, "text": t} for i, t in ROWS], "utf-8"),
        ("yelp.json", [{"review_id": "r", "business_id": i, "text": t} for i, t in ROWS], "utf-8"),
        ("records.jsonl", [{"id": item.id, "reviews": item.reviews} for item in ITEMS], "utf-8"),
        ("nested.jsonl", [{"id": item.id, "reviews": [{"text": t} for t in item.reviews]} for item in ITEMS], "utf-8"),
        ("amazon.tsv", table(["product_id", "review_body"], "\t"), "utf-8"),
        ("food.csv", table(["ProductId", "Text"]), "utf-8"),
        ("judgeme.csv", table(["product_handle", "body"]), "utf-8-sig"),
        ("play.csv", table(["Package Name", "Review Text"]), "utf-16"),
        ("EXCEL.CSV", table(["PRODUCT_ID", "REVIEW_BODY"], ";", "Reviews in May\r\n\r\n"), "windows-1252"),
        ("no-suffix", table(["item", "text"]), "utf-8"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_exports_are_recognised(write, name, content, encoding):
    assert read_items([write(name, content, encoding)], Fields()) == ITEMS


def test_fields_can_be_named(write):
    path = write("r.csv", table(["sku", "comment"]))
    assert read_items([path], Fields("sku", "comment")) == ITEMS
    assert read_items([path], Fields(None, "comment", one_item=True)) == [Item(str(path), [text for _, text in ROWS])]


def test_an_items_rows_are_gathered_across_files(write, tmp_path):
    first = write("a.jsonl", [{"item": 7, "text": "One."}])
    (tmp_path / "b.csv.gz").write_bytes(gzip.compress(b"item,text\n7,Two.\n"))
    assert read_items([first, tmp_path / "b.csv.gz"], Fields()) == [Item("7", ["One.", "Two."])]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_text_has_a_review_a_line(write, end):
    path = write("r.txt", end.join(["Café, good.", "", "Bad."]) + end, "windows-1252")
    assert read_items([path], Fields()) == [Item(str(path), ["Café, good.", "", "Bad."], blank_lines=1)]


@pytest.mark.parametrize(
    ("name", "content", "fields", "remedy"),
    [
        ("r.csv", table(["sku", "text"]), Fields(), "--item-field"),
        ("r.csv", table(["item", "text"]), Fields(item_field="sku"), "'sku'"),
        ("r.csv", table(["item", "stars"]), Fields(), "--text-field"),
        ("r.csv", table(["item", "text"]), Fields(text_field="comment"), "'comment'"),
        ("r.jsonl", [{"item": 1, "stars": 5}], Fields(), "--text-field"),
        ("r.jsonl", [{"id": 1, "reviews": [["nested"]]}], Fields(), "not text"),
        ("r.jsonl", '{"item": 1, "text": "a"}\n{"item": ', Fields(), "line 2"),
        ("r.csv", "item,text\n", Fields(), "no reviews"),
        ("r.pdf", "%PDF-1.4", Fields(), "CSV"),
    ],
    ids=range(9),
)
def test_a_bad_file_names_itself_and_the_cause(write, name, content, fields, remedy):
    with pytest.raises(DocumentError, match=f"{name}: .*{remedy}"):
        read_items([write(name, content)], fields)


@pytest.mark.parametrize("column", ["overall", "rating", "star_rating", "stars", "Score", "Star Rating"])
def test_the_ratings_of_known_exports_are_found(write, column):
    cells = ["4", '"4,5"', "2.0 out of 5 stars", "★★★☆☆", "", "nan"]
    path = write("r.csv", f"item,text,{column}\n" + "".join(f"a,Good.,{cell}\n" for cell in cells))
    assert read_items([path], Fields())[0].ratings == {0: 4, 1: 4.5, 2: 2, 3: 3}


def test_ratings_may_be_listed_beside_the_reviews_or_within_them(write):
    rows = [{"id": "a", "reviews": ["x", "y"], "ratings": [1, 5]}, {"id": "b", "reviews": [{"text": "x", "stars": 2}]}]
    assert [item.ratings for item in read_items([write("r.jsonl", rows)], Fields())] == [{0: 1, 1: 5}, {0: 2}]


@pytest.mark.parametrize("column", ["grade", "mood"])
def test_a_named_rating_field_must_have_numbers(write, column):
    with pytest.raises(DocumentError, match=column):
        read_items([write("r.csv", "item,text,mood\na,Good.,glad\n")], Fields(rating_field=column))


def test_an_id_matches_in_any_unicode_form(write):
    path = write("r.csv", "item,text\ncaf\u00e9,Good.\ncafe\u0301,Bad.\n")
    assert [(item.id, item.reviews) for item in read_items([path], Fields())] == [("caf\u00e9", ["Good.", "Bad."])]


def test_a_row_of_only_stars_is_a_review_and_a_blank_line_is_not(write):
    paths = [write("r.csv", "item,text,stars\na,Good.,5\na,,4\n"), write("r.txt", "Good.\n\nBad.\n")]
    assert [item.count for item in read_items(paths, Fields())] == [2, 2]
