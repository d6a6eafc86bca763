"""`--format pdf`, read back by another library."""

import gzip
import io
import json
import re
from textwrap import wrap

import pdfplumber
import pypdfium2 as pdfium
import pytest

from cnatar.errors import DocumentError
from cnatar.writers.pdf import highlighted
from tests.readers.pdfs import PROSE, column, pdf

LINES = wrap(PROSE, 34)
PAGES = (
    [(72, 70, "Closure", 14), *column(72, 100, LINES[:4]), *column(300, 100, LINES[4:9])],
    column(72, 100, LINES[9:]),
)
REPORT = pdf(*PAGES, bookmarks=[("Closure", 1)])


def highlights(data):
    """The letters under each highlight."""
    found = []
    with pdfium.PdfDocument(data) as file:  # pdfplumber would turn the letters with the page, and not the highlights.
        for page in file:
            page.set_rotation(0)
        file.save(level := io.BytesIO())
    with pdfplumber.open(level) as file:
        for page in file.pages:
            middles = [((c["x0"] + c["x1"]) / 2, (c["y0"] + c["y1"]) / 2, c["text"]) for c in page.chars]
            for points in (annotation["data"]["QuadPoints"] for annotation in page.annots):
                quads = [(points[at : at + 8 : 2], points[at + 1 : at + 8 : 2]) for at in range(0, len(points), 8)]
                under = (
                    t for xs, ys in quads for x, y, t in middles if min(xs) < x < max(xs) and min(ys) < y < max(ys)
                )
                found.append(letters("".join(under)))
    return found


def letters(text):
    return re.sub(r"\s", "", text)


@pytest.fixture
def highlight(cli, tmp_path):
    """The PDF that the command writes, and the letters of the sentences that it prints with the same options."""

    def call(data, *options, command="rank"):
        output = tmp_path / "out.pdf"
        result = cli(command, *options, "--format", "pdf", "-o", output, input=data)
        assert result.status == 0, result.err
        record = json.loads(cli(command, *options, "--format", "jsonl", "--order", "document", input=data).out)
        return output.read_bytes(), "".join(letters(sentence["text"]) for sentence in record["sentences"])

    return call


@pytest.mark.parametrize(("rotation", "turned"), [(0, False), (90, True), (180, False), (270, False)])
def test_each_sentence_across_lines_columns_and_pages(standard, read_pdf, rotation, turned):
    moved = [[(x + 40, y + 150, *rest) for x, y, *rest in page] for page in PAGES]
    with pdfium.PdfDocument(pdf(*moved, turned=turned)) as file:
        for page in file:
            page.set_rotation(rotation)
            page.set_cropbox(30, 50, 560, 800)
        file.save(data := io.BytesIO())
    ranking = standard.rank(read_pdf(data.getvalue()))
    for count in (1, 3, len(ranking)):
        chosen = ranking.top(count, order="document")
        assert "".join(highlights(highlighted(data.getvalue(), chosen))) == letters(str(chosen))


@pytest.fixture
def read_pdf():
    from cnatar.readers import read_bytes

    return lambda data: next(read_bytes(data, "report.pdf"))


def test_content_bookmarks_and_earlier_annotations_stay(standard, read_pdf):
    ranking = standard.rank(read_pdf(REPORT))
    once = highlighted(REPORT, ranking.top(1))
    twice = highlighted(once, ranking.top(2))
    assert sorted(highlights(twice)) == sorted(highlights(once) + highlights(highlighted(REPORT, ranking.top(2))))
    with pdfplumber.open(io.BytesIO(REPORT)) as before, pdfplumber.open(io.BytesIO(twice)) as after:
        streams = [[s.get_data() for page in file.pages for s in page.page_obj.contents] for file in (before, after)]
        assert streams[0] == streams[1]
        assert [entry[1] for entry in after.doc.get_outlines()] == ["Closure"]


def test_a_ranking_of_another_file_is_refused(standard, read_pdf):
    with pytest.raises(DocumentError, match="not of this PDF"):
        highlighted(pdf(PAGES[1]), standard.rank(read_pdf(REPORT)))


@pytest.mark.parametrize("options", [("--words", "40"), ("--query", "Who will pay for the bearings?", "-n", "1")])
def test_the_command_highlights_what_it_would_print(highlight, options):
    data, printed = highlight(gzip.compress(REPORT), *options)
    assert "".join(highlights(data)) == printed


def test_a_folder_of_pdfs_with_no_length(cli, tmp_path):
    (tmp_path / "in").mkdir()
    (source := tmp_path / "in" / "report.pdf").write_bytes(REPORT)
    result = cli("rank", tmp_path / "in", "--format", "pdf", "--output-dir", tmp_path / "out")
    (output,) = (tmp_path / "out").rglob("*.pdf")
    assert (result.status, source.read_bytes()) == (0, REPORT)
    assert 0 < len("".join(highlights(output.read_bytes()))) < len(PROSE) / 4


def test_the_input_is_never_replaced(cli, tmp_path):
    (source := tmp_path / "report.pdf").write_bytes(REPORT)
    result = cli("rank", source, "--format", "pdf", "-o", source)
    assert (result.status, source.read_bytes()) == (2, REPORT)


def test_only_a_pdf_can_be_highlighted(cli, article, tmp_path):
    result = cli("rank", article, "--format", "pdf", "-o", tmp_path / "out.pdf")
    assert (result.status, (tmp_path / "out.pdf").exists()) == (1, False)
    assert "highlights a PDF" in result.err
