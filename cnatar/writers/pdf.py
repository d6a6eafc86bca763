"""The user's own PDF, with the chosen sentences as highlight annotations."""

import ctypes
import io
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

import pypdfium2 as pdfium
from pypdfium2 import raw

from cnatar.errors import DocumentError, UsageError
from cnatar.readers import isolation
from cnatar.readers.pdf import read_placed
from cnatar.readers.pdf.lines import Line
from cnatar.types.ranking import Length, Ranking

USUAL = Length(percent=10)
"""Where no length is given: to highlight every sentence would show nothing."""

_COLOUR = (255, 235, 110)
_ASCENT, _DESCENT = 0.82, 0.24  # In ems. A font's own are often those of its tallest symbol.

_Quad = list[tuple[float, float]]


def piece(ranking: Ranking, shown: Ranking | None) -> bytes:
    """The output of `--format pdf` for a ranking whose document has kept its file, and its cut if it has one."""
    if not (data := ranking.documents[0].pdf):
        raise UsageError("--format pdf highlights a PDF; give the file to `cnatar rank` or `cnatar summarize`")
    return highlighted(data, USUAL.cut(ranking) if shown is None else shown)


def highlighted(data: bytes, chosen: Ranking) -> bytes:
    """A copy of the PDF `data`, with a highlight over each sentence of `chosen`, which is a ranking of that PDF."""
    if len(chosen.documents) != 1:
        raise UsageError("a PDF holds one document; rank it alone to highlight it")
    spans = sorted((sentence.start, sentence.end) for sentence in chosen)
    return isolation.run(_highlighted, data, chosen.documents[0].text, spans)


def _highlighted(data: bytes, text: str, spans: Sequence[tuple[int, int]]) -> bytes:
    # Read again, since carrying each word's place through the ranking would cost every run that does not need it.
    placed = read_placed(data, "")
    if placed.document.text != text:
        raise DocumentError("unreadable", "the ranking is not of this PDF; rank the file again")
    starts = [start for start, _ in placed.lines]
    marks: dict[int, list[list[_Quad]]] = defaultdict(list)
    for start, end in spans:
        quads: dict[int, list[_Quad]] = defaultdict(list)
        for offset, line in placed.lines[max(0, bisect_right(starts, start) - 1) : bisect_right(starts, end - 1)]:
            quads[line.page] += _quads(text, line, offset, start, end)
        for number in filter(quads.get, quads):
            marks[number].append(quads[number])
    with pdfium.PdfDocument(data) as file:
        for number, sentences in sorted(marks.items()):
            page = file[number - 1]
            for sentence in sentences:
                _annotate(page, sentence)
            page.close()
        file.save(copy := io.BytesIO())  # Whole: PDFium's incremental save spoils files with compressed tables.
    return copy.getvalue()


def _quads(text: str, line: Line, offset: int, start: int, end: int) -> Iterator[_Quad]:
    """The box of what a line, which begins at `offset`, has of the text from `start` to `end`."""
    edges: list[float] = []
    for word in line.words:
        while text[offset : offset + 1].isspace():
            offset += 1
        count = len(word.text.replace("\xad", ""))
        if offset < end and offset + count > start:
            # Chinese has many sentences to a word, and characters of one width.
            shares = max(0, start - offset) / count, min(count, end - offset) / count
            edges += [word.left + share * (word.right - word.left) for share in shares]
        offset += count
    if edges:
        corners = [(x, line.y + rise * line.size) for rise in (-_ASCENT, _DESCENT) for x in (min(edges), max(edges))]
        yield [line.words[0].frame.on_page(x, y) for x, y in corners]


def _annotate(page: pdfium.PdfPage, quads: list[_Quad]) -> None:
    """Each quad's corners are upper left, upper right, lower left and lower right, as the text reads."""
    xs, ys = zip(*(corner for quad in quads for corner in quad), strict=True)
    annotation = raw.FPDFPage_CreateAnnot(page, raw.FPDF_ANNOT_HIGHLIGHT)
    author = ctypes.create_string_buffer("cnatar\0".encode("utf-16-le"))
    done = [
        raw.FPDFAnnot_SetColor(annotation, raw.FPDFANNOT_COLORTYPE_Color, *_COLOUR, 255),
        raw.FPDFAnnot_SetRect(annotation, raw.FS_RECTF(min(xs), max(ys), max(xs), min(ys))),
        raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_PRINT),
        raw.FPDFAnnot_SetStringValue(annotation, b"T", ctypes.cast(author, raw.FPDF_WIDESTRING)),
    ]
    for quad in quads:
        points = raw.FS_QUADPOINTSF(*(value for corner in quad for value in corner))
        done.append(raw.FPDFAnnot_AppendAttachmentPoints(annotation, points))
    raw.FPDFPage_CloseAnnot(annotation)
    if not all(done):
        raise DocumentError("unreadable", "the PDF takes no annotations; print it to a new PDF, and highlight that")
