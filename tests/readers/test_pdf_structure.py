"""A PDF's title, headings, lists, code and tables, and what is not its body."""

from textwrap import wrap

import pytest

from tests.readers.pdfs import PROSE, column, pdf

SENTENCES = [sentence.rstrip(".") + "." for sentence in PROSE.split(". ")]


def page(*parts, y=100):
    """A part is a sentence's number, for a paragraph, or a line: (text, size, font)."""
    lines = []
    for part in parts:
        found = column(72, y, wrap(SENTENCES[part], 60)) if isinstance(part, int) else [(72, y, *part)]
        lines += found
        y = found[-1][1] + 28
    return lines


@pytest.fixture
def outline(read):
    def call(data, kind="heading"):
        (document,) = read(data)
        found = [block for block in document.blocks if block.kind == kind and not block.furniture]
        return [(block.level, block.marker, document.text[block.start : block.end]) for block in found]

    return call


def test_numbers_give_levels_whatever_the_type(read, outline):
    headings = ["1 The bridge", "1.1 Its bearings", "1.1.1 Rust", "2 The money", "References"]
    parts = [part for place, text in enumerate(headings) for part in [(text, 10, "bold"), place]]
    data = pdf(page(("A Report on the Bridge", 18), *parts))
    assert read(data)[0].title == "A Report on the Bridge"
    assert outline(data) == [
        (0, "", "A Report on the Bridge"),
        (1, "1", "The bridge"),
        (2, "1.1", "Its bearings"),
        (3, "1.1.1", "Rust"),
        (1, "2", "The money"),
        (1, "", "References"),
    ]


def test_type_gives_levels_and_the_first_heading_is_no_title(read, outline):
    data = pdf(
        page(("A Bridge", 14), 0, ("Rust", 12), 1, ("Buses", 10, "bold"), 2, ("Grants", 12), 3, ("Shops", 14), 4)
    )
    assert outline(data) == [
        (1, "", "A Bridge"),
        (2, "", "Rust"),
        (3, "", "Buses"),
        (2, "", "Grants"),
        (1, "", "Shops"),
    ]
    assert read(data)[0].title is None


@pytest.mark.parametrize(
    "headings",
    [
        [("I.", 1, 12), ("A.", 2, 10), ("B.", 2, 10), ("II.", 1, 12)],
        [("Part I", 1, 16), ("1", 2, 13), ("1.1", 3, 10), ("Part II", 1, 16), ("2", 2, 13)],
        [("1", 1, 13), ("1.1", 2, 10), ("A", 1, 13), ("A.1", 2, 10), ("B", 1, 13)],
        [("1", 1, 14), ("1.1", 2, 12), ("1.", 3, 10), ("2.", 3, 10), ("2", 1, 14)],
    ],
)
def test_series_of_numbers(outline, headings):
    parts = [part for n, (number, _, size) in enumerate(headings) for part in [(f"{number} Works", size, "bold"), n]]
    assert outline(pdf(page(*parts))) == [(level, number, "Works") for number, level, _ in headings]


def test_a_chapter_label_joins_its_heading(outline):
    pages = [page((f"Chapter {n}", 16), (name, 20), n) for n, name in enumerate(["Rust", "Money"], 1)]
    assert outline(pdf(*pages)) == [(1, "Chapter 1", "Rust"), (1, "Chapter 2", "Money")]


def test_bookmarks_show_headings_that_type_does_not(outline):
    lines = page(("The bridge", 10), 0, ("Its bearings", 10), 1, ("The money", 10), 3)
    marks = [("The bridge", 1), ("Its bearings", 2), ("The money", 1)]
    assert outline(pdf(lines)) == []
    assert outline(pdf(lines, bookmarks=marks)) == [(level, "", name) for name, level in marks]


def test_a_heading_that_shares_its_line(outline):
    lines = [*page(0), (72, 160, "Bearings.", 10, "bold"), (124, 160, SENTENCES[1], 10)]
    assert outline(pdf(lines)) == [(1, "", "Bearings.")]
    lines = [*page(0), (72, 160, "Engineers", 10, "bold"), (124, 160, "found rust on four of the bearings.", 10)]
    assert outline(pdf(lines)) == []


def test_what_only_looks_like_a_heading(outline):
    odd = [("3.5 million people cross it in a year.", 10), ("Do not drive over the bridge.", 10, "bold")]
    assert outline(pdf(page(0, odd[0], 1, odd[1], 2, ("Yours faithfully,", 10), ("Ann Lee", 10, "bold")))) == []


@pytest.mark.parametrize(("declared", "title"), [("The Old Bridge", "The Old Bridge"), ("draft 3.docx", None)])
def test_the_title_in_the_properties(read, declared, title):
    assert read(pdf(page(0, 1), title=declared))[0].title == title


def test_items_have_numbers_and_depths(outline):
    items = [(72, "1. Shut the bridge."), (90, "(a) Put up signs."), (90, "(b) Tell the police."), (72, "2. Mend it.")]
    lines = page(0) + [(x, 160 + 12 * place, text, 10) for place, (x, text) in enumerate(items)]
    assert outline(pdf(lines), "item") == [
        (1, "1.", "Shut the bridge."),
        (2, "(a)", "Put up signs."),
        (2, "(b)", "Tell the police."),
        (1, "2.", "Mend it."),
    ]


def test_code_keeps_its_lines_and_typed_prose_is_no_code(blocks):
    code = [(72, 150, "def load(kg):", 10, "code"), (96, 162, "return kg  < 5000", 10, "code")]
    typed = column(72, 200, wrap(SENTENCES[1], 50), 10, "code")
    assert blocks(pdf(page(0) + code + typed)) == [
        ("prose", SENTENCES[0]),
        ("code", "def load(kg):\n    return kg  < 5000"),
        ("prose", SENTENCES[1]),
    ]


def grid(y, xs, *rows):
    return [(x, y + 14 * n, text, 10) for n, row in enumerate(rows) for x, text in zip(xs, row, strict=True) if text]


def test_rows_carry_their_column_names(blocks):
    rows = [("Span", "Built", "State"), ("North", "1921", "rust on four"), ("", "", "bearings"), ("South", "", "sound")]
    assert blocks(pdf(page(0) + grid(150, (72, 160, 230), *rows) + page(1, y=230)))[1:-1] == [
        ("row", "Span: North; Built: 1921; State: rust on four bearings"),
        ("row", "Span: South; State: sound"),
    ]


def test_a_table_of_sentences_is_prose(blocks):
    rows = zip(("Lorries", "Bearings", "Buses"), SENTENCES, strict=False)
    assert [text for kind, text in blocks(pdf(grid(150, (20, 90), *rows))) if kind == "prose"] == SENTENCES[:3]


def test_a_paper_has_only_its_body_for_prose(read):
    front = [("Rust in Old Bridges", 18), ("Ann Lee and Bo Chen", 12, "bold"), ("Northern University", 10)]
    body = [("Abstract", 12, "bold"), 0, ("Keywords: rust, bridges, load", 10), ("1 Introduction", 12, "bold"), 1]
    formula = [(200, 400, "w = 3 k + c", 10, "italic"), (400, 400, "(1)", 10)]
    footnote = [(72, 757, "1", 6), (76, 760, "The county paid for this work.", 8)]
    (document,) = read(pdf(page(*front, *body) + formula + page(2, y=430) + footnote))
    found = [(b.kind, b.furniture, document.text[b.start : b.end]) for b in document.blocks if b.kind != "heading"]
    assert found == [
        ("prose", True, "Ann Lee and Bo Chen"),
        ("prose", True, "Northern University"),
        ("prose", False, SENTENCES[0]),
        ("prose", True, "Keywords: rust, bridges, load"),
        ("prose", False, SENTENCES[1]),
        ("code", False, "w = 3 k + c (1)"),
        ("prose", False, SENTENCES[2]),
        ("caption", False, "The county paid for this work."),
    ]


def test_the_contents_go_and_a_price_list_stays(read):
    def listed(*numbers):
        lines = [f"{name} {'. ' * 20}{n}" for name, n in zip(("Rust", "Buses", "Shops"), numbers, strict=True)]
        return read(pdf(column(72, 100, lines) + page(0, y=200)))[0].text

    assert listed(1, 2, 2) == SENTENCES[0]
    assert all(word in listed(412, 90, 1300) for word in ("Rust", "412", "Shops", "1300"))


def test_a_file_that_is_one_table_is_ranked(blocks):
    rows = [("Who", "What", "When"), ("Ann", "Paint the rails", "May"), ("Bo", "Oil the bearings", "June")]
    assert blocks(pdf(grid(150, (72, 160, 330), *rows)))[0] == ("item", "Who: Ann; What: Paint the rails; When: May")


def test_the_bookmark_of_the_title_is_no_level(outline):
    lines = page(("Contents", 12), 0, ("The Old Bridge", 18), ("Rust", 12), 1, ("Money", 12), 3)
    marks = [("Contents", 1), ("The Old Bridge", 1), ("Rust", 2), ("Money", 2)]
    assert outline(pdf(lines, bookmarks=marks, title="The Old Bridge"))[-2:] == [(1, "", "Rust"), (1, "", "Money")]


def test_a_sentence_goes_on_past_the_labels_of_a_figure(blocks):
    lines = wrap(PROSE, 80)
    figure = grid(100, (72, 220, 370), ("(a) the old deck", "(b) the new deck", "(c) the old pier"))
    figure.append((72, 120, "Figure 3: The deck of the bridge and one of its piers, before the work and after it", 10))
    rest = wrap(" ".join(lines[3:]), 35)
    overleaf = figure + column(72, 160, rest[:4]) + column(300, 160, rest[4:])
    assert blocks(pdf(column(72, 700, lines[:3]), overleaf))[0] == ("prose", PROSE)


@pytest.mark.parametrize("opening", ["Abstract--", "Abstract: ", "ABSTRACT. "])
def test_an_abstract_that_opens_its_paragraph_is_a_heading(blocks, opening):
    found = blocks(pdf([(72, 60, "Rust on an Old Bridge", 18), *column(72, 100, wrap(opening + PROSE, 80))]))
    assert found[1:] == [("heading", opening[:8]), ("prose", PROSE)]
