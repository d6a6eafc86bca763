import json

import pytest
from fpdf import FPDF

from tests.readers.pdfs import column, pdf

LEFT = ["The bridge inspection found corro-", "sion on four of the steel bearings.", "The engineers asked for a long-"]
RIGHT = [
    "term repair and a weight limit of five",
    "tonnes until the county council has",
    "found the money to replace all of the",
]
OVERLEAF = ["bearings, which may well take a year", "or even two."]
WHOLE = (
    "The bridge inspection found corrosion on four of the steel bearings. The engineers asked for a long-term repair "
    "and a weight limit of five tonnes until the county council has found the money to replace all of the bearings, "
    "which may well take a year or even two."
)


@pytest.mark.parametrize("drawn", ["by column", "across", "backwards"])
def test_two_columns_over_a_page_break(read, blocks, drawn):
    body = column(72, 140, LEFT) + column(245, 140, RIGHT)
    body = {"by column": body, "across": sorted(body, key=lambda line: line[1]), "backwards": body[::-1]}[drawn]
    margins = [[(72, 40, "County Roads Quarterly", 9), (290, 800, f"Page {n} of 2", 9)] for n in (1, 2)]
    first = [*margins[0], (72, 100, "Report on the State of the Old Bridge", 18), *body, (72, 740, "1 A footnote.", 7)]
    data = pdf(first, margins[1] + column(72, 140, OVERLEAF))
    assert blocks(data) == [
        ("heading", "Report on the State of the Old Bridge"),
        ("prose", WHOLE),
        ("caption", "A footnote."),
    ]
    (document,) = read(data)
    assert [(document.text[at : at + 8], page) for at, page in document.pages] == [
        ("Report o", 1),
        ("bearings", 2),
        ("1 A foot", 1),
    ]


def test_text_set_sideways(blocks):
    assert blocks(pdf(column(150, 300, LEFT + RIGHT + OVERLEAF), turned=True)) == [("prose", WHOLE)]


def test_paragraphs_by_indent_gap_and_marker(blocks):
    lines = [
        (72, 100, "The first paragraph runs over two lines, and its second line", 10),
        (72, 112, "is very nearly as long as the first, so it gives us no clue.", 10),
        (87, 124, "The second is indented, and it too runs on to another", 10),
        (72, 136, "line that is very nearly as long as all of the other lines.", 10),
        (72, 160, "The third stands apart:", 10),
        (72, 172, "- one item", 10),
        (72, 184, "- another item", 10),
    ]
    found = [(kind, " ".join(text.split()[:2])) for kind, text in blocks(pdf(lines))]
    assert found == [
        ("prose", "The first"),
        ("prose", "The second"),
        ("prose", "The third"),
        ("item", "one item"),
        ("item", "another item"),
    ]


def test_heads_that_change_go_and_chapter_headings_stay(blocks):
    names = ("Apples", "Pears", "Plums")
    pages = [
        [
            (72, 40, f"{name}    {n + 10}", 9),
            (72, 90, f"Chapter {n}", 16),
            (72, 130, f"{name} grow on trees in the old orchard.", 10),
        ]
        for n, name in enumerate(names, 1)
    ]
    assert [text.split()[1] for _, text in blocks(pdf(*pages))] == ["1", "grow", "2", "grow", "3", "grow"]


def test_sentences_have_pages_and_blank_pages_are_reported(cli):
    data = pdf(column(72, 300, ["The ferry is back."]), [], [], column(72, 300, ["Tickets cost more."]))
    result = cli("rank", "--format", "jsonl", "--order", "document", input=data)
    assert (result.status, [sentence["page"] for sentence in json.loads(result.out)["sentences"]]) == (0, [1, 4])
    assert "no text on pages 2-3 of 4" in result.err


@pytest.mark.parametrize(
    ("data", "code", "cause"),
    [
        (pdf([]), "no-text-layer", "OCR"),
        (pdf(column(72, 300, LEFT), password="secret"), "unreadable", "encrypted"),
        (pdf(column(72, 300, LEFT))[:200], "unreadable", "damaged"),
    ],
    ids=["scanned", "encrypted", "truncated"],
)
def test_a_pdf_that_cannot_be_read(cli, data, code, cause):
    result = cli("rank", "--format", "jsonl", input=data)
    assert (result.status, json.loads(result.out)["code"], result.err.count("\n")) == (1, code, 1)
    assert cause in result.err


@pytest.mark.parametrize(("columns", "align"), [(1, "J"), (2, "L"), (2, "J"), (3, "J")])
def test_a_typeset_article_gives_its_paragraphs_back(blocks, article, columns, align):
    class Paper(FPDF):
        def header(self):
            self.cell(0, 10, f"The Island Times, page {self.page_no()}", new_x="LMARGIN", new_y="NEXT")

    texts = [
        " ".join(text.encode("ascii", "ignore").decode().split()) for text in article.read_text().split("\n\n")[1:]
    ]
    file = Paper()
    file.set_font("times", size=13)
    file.add_page()
    with file.text_columns(ncols=columns, gutter=6, text_align=align) as body:
        for text in texts * 4:
            with body.paragraph(bottom_margin=3) as paragraph:
                paragraph.write(text)
    found = [text for _, text in blocks(bytes(file.output()))]
    assert " ".join(found) == " ".join(texts * 4)
    assert all(text.endswith((".", '"')) for text in found)
